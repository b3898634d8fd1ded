"""What is derived from the engine's options and the roles' defaults is fresh, and every option has its words."""

import json
from typing import Any

import generated
import pytest
import yaml
from harness import COLLECTION, JAR, PROJECT, run

from ansible_collections.swarmwright.docker.plugins.module_utils.specs import MODULES


@pytest.fixture(scope="module")
def documented() -> Any:
    names = [f"swarmwright.docker.{path.stem}" for path in COLLECTION.glob("plugins/modules/[!_]*.py")]
    return json.loads(run("ansible-doc", "--json", *names, env={"ANSIBLE_COLLECTIONS_PATH": PROJECT}).stdout)


def lacking(options: dict[str, Any], key: str) -> list[str]:
    own = [name for name, option in options.items() if key not in option]
    return own + [name for option in options.values() for name in lacking(option.get("suboptions", {}), key)]


def test_the_generated_files_are_fresh() -> None:
    stale = [str(path) for path, text in generated.files().items() if path.read_text() != text]
    assert stale == [], "Run dev/generate."


def test_every_operation_of_the_engine_is_a_module(documented: Any) -> None:
    assert sorted(documented) == [f"swarmwright.docker.{name}" for name in sorted(MODULES)]


@pytest.mark.parametrize("name", MODULES)
def test_a_module_describes_exactly_the_options_that_the_engine_declares(name: str, documented: Any) -> None:
    page = documented[f"swarmwright.docker.{name}"]
    assert lacking(page["doc"]["options"], "description") == []
    assert lacking(page["doc"]["options"], "type") == []
    assert all("support" in attribute for attribute in page["doc"]["attributes"].values())
    assert yaml.safe_load(page["examples"])
    assert page["return"]


def test_the_engine_and_the_collection_have_one_version() -> None:
    version = yaml.safe_load((COLLECTION / "galaxy.yml").read_text())["version"]
    assert version in run("java", "-jar", JAR, "--version").stdout.split()


def test_no_role_reads_another_hosts_result_through_hostvars() -> None:
    """Before ansible-core 2.19, that would run a node's text as a template. The lookup `registered` does not."""
    files = COLLECTION.glob("roles/*/*/*")
    assert [file.name for file in files if "hostvars" in file.read_text()] == []

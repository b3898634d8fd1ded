"""The modules, their documentation, meta/runtime.yml and the engine agree on which modules and options exist."""

import importlib
import json

import pytest
import yaml
from harness import COLLECTION, JAR, PROJECT, run

from ansible_collections.swarmwright.docker.plugins.module_utils.options import CONNECTION_OPTIONS

MODULES = sorted(path.stem for path in COLLECTION.glob("plugins/modules/[!_]*.py"))


@pytest.fixture(scope="module")
def described():
    return json.loads(run("java", "-jar", JAR, "--describe").stdout)


@pytest.fixture(scope="module")
def documented():
    names = [f"swarmwright.docker.{name}" for name in MODULES]
    return json.loads(run("ansible-doc", "--json", *names, env={"ANSIBLE_COLLECTIONS_PATH": PROJECT}).stdout)


def spec_of(name):
    module = importlib.import_module(f"ansible_collections.swarmwright.docker.plugins.modules.{name}")
    return {**CONNECTION_OPTIONS, **module.OPTIONS}


def comparable(spec, secrets=True):
    return {
        name: {
            "type": option.get("type", "str"),
            "default": option.get("default"),
            "elements": option.get("elements"),
            "aliases": sorted(option.get("aliases", [])),
            "choices": sorted(option.get("choices", [])),
            "required": bool(option.get("required")),
            "no_log": secrets and bool(option.get("no_log")),
            "options": comparable(option.get("options") or option.get("suboptions", {}), secrets),
        }
        for name, option in spec.items()
    }


@pytest.mark.parametrize("name", MODULES)
def test_a_module_takes_exactly_the_options_of_the_engine(name, described):
    assert comparable(spec_of(name)) == comparable(described[name])


@pytest.mark.parametrize("name", MODULES)
def test_a_module_documents_exactly_the_options_that_it_takes(name, documented):
    page = documented[f"swarmwright.docker.{name}"]
    assert comparable(page["doc"]["options"], secrets=False) == comparable(spec_of(name), secrets=False)
    assert all("support" in attribute for attribute in page["doc"]["attributes"].values())
    assert yaml.safe_load(page["examples"])
    assert page["return"]


def test_every_operation_of_the_engine_is_a_module_in_the_action_group(described):
    runtime = yaml.safe_load((COLLECTION / "meta/runtime.yml").read_text())
    assert sorted(described) == MODULES
    assert sorted(runtime["action_groups"]["docker"]) == ["dispatch", *MODULES]
    routes = {name: route for name, route in runtime["plugin_routing"]["modules"].items() if "tombstone" not in route}
    assert routes == {name: {"action_plugin": "swarmwright.docker.engine"} for name in MODULES}


def test_the_engine_and_the_collection_have_one_version():
    version = yaml.safe_load((COLLECTION / "galaxy.yml").read_text())["version"]
    assert version in run("java", "-jar", JAR, "--version").stdout.split()


def test_the_entries_of_docker_networks_are_described_as_docker_network_is(documented):
    """Ansible cannot include a doc fragment among suboptions, so the text stands twice."""
    single = documented["swarmwright.docker.docker_network"]["doc"]["options"]
    entries = documented["swarmwright.docker.docker_networks"]["doc"]["options"]["networks"]["suboptions"]
    assert entries == {name: single[name] for name in entries}


@pytest.mark.parametrize("role", sorted(COLLECTION.glob("roles/*")), ids=lambda role: role.name)
def test_a_role_documents_each_of_its_variables(role):
    spec = yaml.safe_load((role / "meta/argument_specs.yml").read_text())["argument_specs"]["main"]
    assert sorted(spec["options"]) == sorted(yaml.safe_load((role / "defaults/main.yml").read_text()))


def test_the_cli_that_reads_the_join_tokens_knows_every_name_of_a_connection_option():
    flags = yaml.safe_load((COLLECTION / "roles/swarm_cluster/vars/main.yml").read_text())["swarm_cluster_cli_flags"]
    for name in ("docker_host", "validate_certs", "ca_path", "client_cert", "client_key"):
        assert {flags.get(alias) for alias in CONNECTION_OPTIONS[name]["aliases"]} == {flags[name]}


def test_no_role_reads_another_hosts_result_through_hostvars() -> None:
    """Before ansible-core 2.19, that would run a node's text as a template. The lookup `registered` does not."""
    files = COLLECTION.glob("roles/*/*/*")
    assert [file.name for file in files if "hostvars" in file.read_text()] == []

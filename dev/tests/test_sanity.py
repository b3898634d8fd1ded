"""ansible-test sanity on the released collection, as far as it runs without downloading anything."""

import json
import sys
from pathlib import Path

import ansible_test
import pytest
from harness import run

SANITY = Path(ansible_test.__file__).parent / "_util/controller/sanity"
SELF_CONTAINED = [
    "action-plugin-docs",
    "compile",
    "empty-init",
    "line-endings",
    "no-assert",
    "no-get-exception",
    "no-illegal-filenames",
    "no-smart-quotes",
    "replace-urlopen",
    "shebang",
    "symlinks",
    "use-argspec-type-path",
    "use-compat-six",
]


@pytest.fixture(scope="module")
def collection(tarball, tmp_path_factory):
    root = tmp_path_factory.mktemp("sanity")
    run("ansible-galaxy", "collection", "install", tarball, env={"ANSIBLE_COLLECTIONS_PATH": root}, cwd=root)
    return root / "ansible_collections/swarmwright/docker"


def test_the_checks_that_need_no_packages_pass(collection):
    tests = [f"--test={name}" for name in SELF_CONTAINED]
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    run("ansible-test", "sanity", "--local", "--python", python, *tests, cwd=collection)


# ansible-test would download what this check and the next need. Our environment already has it.
def test_runtime_metadata_is_valid(collection):
    settings = {"ANSIBLE_COLLECTIONS_PATH": collection.parents[2]}
    script = SANITY / "code-smell/runtime-metadata.py"
    assert run(sys.executable, script, "meta/runtime.yml", env=settings, cwd=collection).stdout == ""


def test_the_yaml_in_files_and_in_the_modules_documentation_is_clean(collection):
    files = [str(path.relative_to(collection)) for path in collection.rglob("*") if path.suffix in (".yml", ".py")]
    report = run(sys.executable, SANITY / "yamllint/yamllinter.py", *files, cwd=collection).stdout
    assert json.loads(report)["messages"] == []


def test_ansible_doc_renders_every_module(collection):
    names = [f"swarmwright.docker.{path.stem}" for path in collection.glob("plugins/modules/*.py")]
    shown = run("ansible-doc", *names, env={"ANSIBLE_COLLECTIONS_PATH": collection.parents[2]}, cwd=collection)
    assert shown.stdout.count("docker_host ") >= len(names)
    assert "WARNING" not in shown.stderr

import os

import pytest

pytest.register_assert_rewrite("harness", "traffic")

from harness import CACHE, PROJECT, Lab, require, run  # noqa: E402


@pytest.fixture(scope="module")
def start_lab():
    """start_lab(nodes, managers=1, java="no", ssh="yes", docker="26") gives a lab that lasts to the end of the file.

    A second call replaces the first lab.
    """
    require(os.geteuid() == 0, "the lab needs root")
    name = f"{os.environ.get('LAB', 'pytest')}-{os.getpid()}"

    def start(nodes, managers=1, **settings):
        lab = Lab(name, **settings)
        lab("up", nodes, managers)
        return lab

    yield start
    Lab(name)("down")


@pytest.fixture(scope="module")
def lab(start_lab):
    """One manager and one worker, shared by the tests of a file."""
    return start_lab(2)


@pytest.fixture(scope="session")
def oldest_ansible():
    """The bin directory of the oldest supported ansible-core."""
    directory = CACHE / "tools-2.17/bin"
    require((directory / "ansible-playbook").exists(), "run `dev/setup oldest-ansible` first")
    assert "core 2.17." in run(directory / "ansible-playbook", "--version").stdout
    return directory


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    run(PROJECT / "dev/dist", directory)
    return next(directory.glob("swarmwright-docker-*.tar.gz"))

import os

import pytest

pytest.register_assert_rewrite("harness")

from harness import Lab, require  # noqa: E402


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

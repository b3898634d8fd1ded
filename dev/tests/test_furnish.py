"""What the lab puts on a node is real: the firewall blocks, the rows can be lost, and the VPN is the only way."""

import time
from collections.abc import Callable

import pytest
from harness import PROJECT, Lab, run


@pytest.fixture(scope="module")
def furnished(lab: Lab) -> Lab:
    lab("furnish", 2, "ufw", "vpn", "compose", "database")
    return lab


def fetch(lab: Lab, source: int | str, port: int) -> str:
    """What a port of node 2 answers, or nothing."""
    return lab("exec", source, "curl", "--silent", "--noproxy", "*", "-m", 2, f"198.18.0.2:{port}", check=False)


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


def test_ufw_closes_a_port_until_it_is_allowed(furnished: Lab) -> None:
    furnished.shell(2, "mkdir /www && echo open >/www/index.html && busybox httpd -p 8000 -h /www")
    assert fetch(furnished, 1, 8000) == ""

    furnished.shell(2, "ufw allow 8000/tcp")
    assert fetch(furnished, 1, 8000) == "open"


def test_the_compose_project_has_a_network_a_volume_and_a_port(furnished: Lab) -> None:
    assert furnished.inspect(2, "network", "wiki_default")["Labels"]["com.docker.compose.project"] == "wiki"
    assert (furnished.dir / "n2/data/volumes/wiki_pages/_data/index.html").read_text() == "written on n2\n"
    assert fetch(furnished, "sw", 8090) == "written on n2"


def test_the_docker_recipe_hides_a_published_port(furnished: Lab) -> None:
    furnished("furnish", 2, "ufw-docker")

    assert fetch(furnished, "sw", 8090) == ""
    assert fetch(furnished, 2, 8090) == "written on n2"


def test_the_node_is_cut_off_while_its_vpn_is_stopped(furnished: Lab) -> None:
    def reaches_manager() -> bool:
        return furnished.shell(2, "busybox nc -w 2 198.18.0.1 2377 -e true && echo yes", check=False) == "yes"

    assert reaches_manager()
    furnished.docker(2, "stop", "vpn")
    assert not reaches_manager()

    furnished.docker(2, "start", "vpn")
    wait_until(reaches_manager)


def test_the_rows_stay_behind_when_the_database_moves(furnished: Lab) -> None:
    spec = furnished.inspect(1, "service", "database")["Spec"]["TaskTemplate"]
    assert "Constraints" not in spec["Placement"]
    assert furnished.inspect(1, "image", spec["ContainerSpec"]["Image"])["Config"]["Volumes"]
    assert furnished("rows") == "1000"

    furnished.docker(1, "node", "update", "--availability", "drain", "n2")
    wait_until(lambda: furnished("rows", check=False) == "0")


@pytest.mark.usefixtures("start_lab")
def test_an_unknown_furnishing_is_refused() -> None:
    finished = run(PROJECT / "dev/lab/lab", "furnish", 1, "ufw", "sofa", env={"LAB": "absent"}, check=False)

    assert (finished.returncode, "not 'sofa'" in finished.stderr) == (1, True)

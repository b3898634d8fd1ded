"""A node's routes, in the main table and in the policy tables that VPN clients use."""

from collections.abc import Callable

import pytest
from harness import Lab

ROUTES = """
link add tun0 type veth peer name far0
link set tun0 up
link set far0 up
route add 10.70.0.0/16 dev tun0
route add blackhole 10.71.0.0/16
route add 10.70.0.0/16 dev tun0 table 52
route add 10.80.0.0/16 dev tun0 table 52
route add 10.81.0.9 via 198.18.0.254 table 51820
route add 10.82.0.0/24 table 52 nexthop dev tun0 nexthop dev far0
route add default dev tun0 table 52
route add 0.0.0.0/1 dev tun0 table 52
route add 128.0.0.0/1 dev tun0 table 52
route add throw 10.83.0.0/16 table 52
route add unreachable 10.84.0.0/16 table 52
route add fd00:70::/48 dev tun0 table 52
route add 2000::/3 dev tun0
route add unreachable fd00:71::/48
"""
MAIN = [("10.70.0.0/16", "tun0"), ("198.18.0.0/24", "eth0")]
OTHERS = [("10.80.0.0/16", "tun0"), ("10.81.0.9/32", "eth0"), ("10.82.0.0/24", "tun0"), ("fd00:70::/48", "tun0")]


@pytest.fixture(scope="module")
def lab(start_lab: Callable[..., Lab]) -> Lab:
    lab = start_lab(1)
    lab.shell(1, "ip -batch -", stdin=ROUTES)
    return lab


def routes(lab: Lab) -> list[tuple[str, str]]:
    """Without those of Docker's own bridges."""
    reported = lab.task("swarm_network_info", {"survey_only": True})["survey"]["report"]["routes"]
    return sorted((each["destination"], each["device"]) for each in reported if not each["device"].startswith("docker"))


def test_the_unicast_routes_of_every_table_are_reported_once(lab: Lab) -> None:
    assert routes(lab) == sorted(MAIN + OTHERS)


def test_a_subnet_that_overlaps_a_policy_route_is_refused(lab: Lab) -> None:
    result = lab.task("swarm_ingress", {"subnet": "10.80.4.0/24"})
    assert (result["code"], "route 10.80.0.0/16 (tun0)" in result["msg"]) == ("subnet_overlap", True), result


def test_an_ipv6_subnet_that_overlaps_a_route_is_refused(lab: Lab) -> None:
    args = {"name": "six", "enable_ipv6": True, "ipam_config": [{"subnet": "fd00:70:0:1::/64"}]}
    result = lab.task("docker_network", args)
    assert (result["code"], "route fd00:70::/48 (tun0)" in result["msg"]) == ("subnet_overlap", True), result


def test_a_node_without_ip_reports_them_too(lab: Lab) -> None:
    program = lab.shell(1, "realpath $(command -v ip)")
    lab.shell(1, f"mv {program} /root/ip")
    try:
        assert routes(lab) == sorted(MAIN + OTHERS)
    finally:
        lab.shell(1, f"mv /root/ip {program}")

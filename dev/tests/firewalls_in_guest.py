"""A detour with traffic, on nodes with firewalls. It is slow, so it runs only by name."""

import os

import pytest
from traffic import deploy, kill_move, losing_nothing, move_ingress, tasks_made, urls

NODES = (1, 2, 3)
ASKED = [*urls(NODES, 8080), *urls(NODES, 8081)]
GUARD = "nft add table ip guard; nft add chain ip guard forward '{ type filter hook forward priority 5; }'"


@pytest.fixture(scope="module")
def swarm(start_lab):
    """Docker's nftables back end needs Docker 29 in LAB_DOCKERD. Without it, that node has no firewall."""
    lab = start_lab(len(NODES), kernel="mesh")
    lab("furnish", 1, "ufw", "nft")
    lab("furnish", 2, "firewalld", "nft")
    # Docker does this wherever it is the one that turns forwarding on.
    lab.shell(2, "iptables -P FORWARD DROP")
    if os.environ.get("LAB_DOCKERD"):
        lab("furnish", 3, "nftables")
    lab.docker(1, "network", "create", "--driver=overlay", "back")
    deploy(lab, "shop", 8080, "--network=back")
    deploy(lab, "lone", 8081)
    return lab


def test_the_ingress_network_moves(swarm):
    before = tasks_made(swarm, "lone")
    with losing_nothing(swarm, ASKED):
        result = move_ingress(swarm, NODES, "10.40.0.0/24")
        assert not result.get("failed"), result
    assert not [warning for warning in result["warnings"] if "proved" in warning]
    assert tasks_made(swarm, "lone") == before + 2 * 2


def test_an_abort_turns_back_a_service_that_has_half_returned(swarm):
    before = swarm.inspect(1, "network", "ingress")["IPAM"]["Config"]
    with losing_nothing(swarm, ASKED):
        kill_move(swarm, NODES, "10.44.0.0/24", "give the published ports back")
        swarm.play("swarmwright.docker.abort")
    assert swarm.inspect(1, "network", "ingress")["IPAM"]["Config"] == before
    assert "swarmwright" not in swarm.docker(1, "network", "ls")


def test_each_node_keeps_its_ports_while_its_bridge_is_rebuilt(swarm):
    variables = {"swarm_network_strategy": "detour", "swarm_network_gwbridge": {"subnet": "10.41.0.0/24"}}
    with losing_nothing(swarm, ASKED):
        played = swarm.play("swarmwright.docker.rebuild_gwbridge", variables=variables)
    assert "proved only" not in played.output
    for node in NODES:
        assert swarm.inspect(node, "network", "docker_gwbridge")["IPAM"]["Config"][0]["Subnet"] == "10.41.0.0/24"


@pytest.mark.parametrize(
    ("match", "asked", "fault"),
    [
        ("!=", ASKED, "answers another machine through the routing mesh, and not through the detour"),
        ("==", urls(NODES, 8080), "is closed to another machine, and the detour would open it"),
    ],
)
def test_a_rule_that_only_a_client_meets_stops_the_switch(swarm, match, asked, fault):
    sandbox = swarm.inspect(2, "network", "docker_gwbridge")["Containers"]["ingress-sbox"]["IPv4Address"].split("/")[0]
    rule = f"iifname eth0 tcp dport 8081 ip daddr {match} {sandbox} drop"
    swarm.shell(2, f"{GUARD}; nft add rule ip guard forward {rule}")
    try:
        with losing_nothing(swarm, asked):
            result = move_ingress(swarm, NODES, "10.42.0.0/24")
    finally:
        swarm.shell(2, "nft delete table ip guard")

    assert result.get("code") == "rolled_back", result
    assert f"TCP port 8081 of 198.18.0.2 {fault}" in result["msg"]
    assert "SWARMWRIGHT" not in swarm.shell(2, "nft list ruleset")


def test_a_node_with_docker_29_and_no_nft_is_named(swarm):
    if not os.environ.get("LAB_DOCKERD"):
        pytest.skip("only Docker 29 needs nft, and it comes from LAB_DOCKERD")
    swarm.shell(1, "mv /usr/sbin/nft /usr/sbin/nft.away")
    try:
        result = move_ingress(swarm, NODES, "10.44.0.0/24")
    finally:
        swarm.shell(1, "mv /usr/sbin/nft.away /usr/sbin/nft")

    assert not result.get("failed"), result
    assert [warning[:6] for warning in result["warnings"] if "nft is missing" in warning] == ["On n1,"]


def test_a_node_whose_back_end_has_no_routing_mesh_is_left_alone(swarm):
    if not os.environ.get("LAB_DOCKERD"):
        pytest.skip("the nftables back end needs Docker 29 in LAB_DOCKERD")
    swarm("stop", 3)
    swarm.shell(3, "iptables -F; iptables -X; iptables -t nat -F")
    swarm("start", 3)
    deploy(swarm, "third", 8082, "--network=back")

    with losing_nothing(swarm, urls((1, 2), 8082)):
        result = move_ingress(swarm, NODES, "10.43.0.0/24")
        assert not result.get("failed"), result
    assert "On n3, Docker has no routing mesh" in " ".join(result["warnings"])

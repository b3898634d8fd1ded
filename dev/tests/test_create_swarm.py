"""create_swarm.yml on six real nodes. Each test starts where the last ended."""

import json
import re

import pytest
import yaml
from harness import PROJECT, Lab, run

CREATE = PROJECT / "playbooks/create_swarm.yml"
GROUPS = ("swarm_managers", "swarm_workers")
BLOCK = ["OUTPUT", "-p", "tcp", "--dport", "2377", "-j", "DROP"]
SETTINGS = {
    "swarm_cluster_default_addr_pool": ["10.60.0.0/16"],
    "swarm_cluster_advertise_addr": "{{ lab_address }}",
    "swarm_cluster_wait_timeout": 60,
    "swarm_network_ingress": {"subnet": "10.40.0.0/22"},
    "swarm_network_gwbridge": {"subnet": "10.41.0.0/24"},
    "swarm_network_gwbridge_overrides": "{{ {'subnet': '10.42.0.0/24'} if inventory_hostname == 'n6' else {} }}",
}


@pytest.fixture(scope="module")
def lab(start_lab):
    """Six daemons in no swarm, with three of them listed as managers."""
    lab = start_lab(6, 0)
    lines = lab.inventory.read_text().splitlines(keepends=True)
    lines.insert(lines.index("        n4:\n"), "".join(lines[5:7]))
    lab.inventory.write_text("".join(lines[:5] + lines[7:]))
    return lab


def members(lab, manager=1):
    rows = lab.docker(manager, "node", "ls", "--format", "{{.Hostname}} {{.Status}} {{.ManagerStatus}}").splitlines()
    return sorted(row.replace("Leader", "Reachable").strip() for row in rows)


def test_no_swarm_is_made_while_a_manager_is_left_out(lab):
    played = lab.play(CREATE, "--limit", "n2", variables=SETTINGS, check=False)
    assert "n1 is not in this play" in played.result("Plan what each host does", "n2")["msg"]
    assert lab.docker(2, "info", "--format", "{{.Swarm.LocalNodeState}}") == "inactive"


def test_check_mode_stops_at_a_swarm_that_is_yet_to_be_made(lab: Lab) -> None:
    played = lab.play(CREATE, "--check", "--limit", "swarm_managers", variables=SETTINGS)
    assert played.result("Make the swarm")["changed"]
    assert lab.docker(1, "info", "--format", "{{.Swarm.LocalNodeState}}") == "inactive"


def test_a_node_that_is_cut_off_fails_the_run_by_name(lab):
    lab("exec", 5, "iptables", "-I", *BLOCK)
    played = lab.play(CREATE, "-vvv", "--forks=6", variables=SETTINGS, check=False)
    lab("exec", 5, "iptables", "-D", *BLOCK)

    assert played.status != 0
    message = played.result("Check that every host is a member")["msg"]
    assert set(re.findall(r"\bn\d\b", message)) == {"n5"}
    assert "198.18.0.1:2377" in message
    assert members(lab) == ["n1 Ready Reachable", "n2 Ready Reachable", "n3 Ready Reachable", "n4 Ready", "n6 Ready"]
    assert "SWMTKN" not in played.output


def test_a_second_run_completes_the_swarm_and_changes_no_other_host(lab, oldest_ansible):
    played = lab.play(CREATE, variables=SETTINGS, ansible=oldest_ansible)

    assert {record["host"] for record in played.records if record["result"].get("changed")} == {"n5"}
    assert members(lab)[3:] == ["n4 Ready", "n5 Ready", "n6 Ready"]
    assert "10.60.0.0/16" in lab.docker(1, "info")
    for node in range(1, 7):
        bridge = "10.42.0.0/24" if node == 6 else "10.41.0.0/24"
        for name, subnet in {"ingress": "10.40.0.0/22", "docker_gwbridge": bridge}.items():
            network = lab.inspect(node, "network", name)
            assert network["IPAM"]["Config"][0]["Subnet"] == subnet
            assert "ingress-sbox" in network["Containers"]


def test_roles_follow_the_inventory_when_that_is_allowed(lab):
    inventory = yaml.safe_load(lab.inventory.read_text())
    managers, workers = (inventory["swarm"]["children"][group]["hosts"] for group in GROUPS)
    managers["n4"], workers["n1"] = workers.pop("n4"), managers.pop("n1")
    lab.inventory.write_text(yaml.safe_dump(inventory))
    variables = {**SETTINGS, "swarm_cluster_change_roles": True}
    hosts = ["--limit", "n1,n2,n4"]

    assert lab.play(CREATE, "--check", *hosts, variables=variables).changed
    assert "n4 Ready" in members(lab)
    lab.play(CREATE, *hosts, variables=variables)
    assert members(lab, 2)[:4] == ["n1 Ready", "n2 Ready Reachable", "n3 Ready Reachable", "n4 Ready Reachable"]


def test_a_swarm_comes_up_on_a_node_whose_docker0_is_where_dockers_ingress_network_would_be(start_lab):
    alone = start_lab(1, 0)
    (alone.dir / "n1/etc/daemon.json").write_text('{"bip": "10.0.0.1/24"}')
    alone("restart", 1)
    managers = alone.dir / "managers.ini"
    managers.write_text("[swarm_managers]\nn1\n")
    address = {"swarm_cluster_advertise_addr": "{{ lab_address }}"}

    refused = alone.play(CREATE, "--inventory", managers, variables=address, check=False)
    assert "overlaps network bridge (10.0.0.0/24)" in refused.result("Make the swarm")["msg"]

    alone.play(
        CREATE, "--inventory", managers, variables={**address, "swarm_network_ingress": {"subnet": "10.40.0.0/22"}}
    )
    assert alone.inspect(1, "network", "ingress")["Containers"]["ingress-sbox"]["IPv4Address"].startswith("10.40.0.")


def test_nothing_that_it_creates_is_in_a_reserved_range(start_lab):
    lab = start_lab(1, 0)
    ranges = {"swarm_network_reserved_subnets": ["10.0.0.0/16", "172.16.0.0/12"], "swarm_network_pool": ["10.9.0.0/16"]}
    host = json.loads(run("ansible-inventory", "--inventory", lab.inventory, "--host", "n1").stdout)
    lab.inventory.write_text(yaml.safe_dump({GROUPS[0]: {"hosts": {"n1": host}}}))
    lab.play(CREATE, variables={**ranges, "swarm_cluster_advertise_addr": "{{ lab_address }}"})

    for name in ("docker_gwbridge", "ingress"):
        assert lab.inspect(1, "network", name)["IPAM"]["Config"][0]["Subnet"].startswith("10.9.")

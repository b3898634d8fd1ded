"""The role swarm_network when things go wrong. Molecule covers the runs in which nothing does."""

import json
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import PROJECT, Lab, run

REPLACE = PROJECT / "playbooks/replace_ingress.yml"
REBUILD = PROJECT / "playbooks/rebuild_gwbridge.yml"


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def subnet(lab, node, network):
    return lab.inspect(node, "network", network)["IPAM"]["Config"][0]["Subnet"]


def services(lab):
    return lab.docker(1, "service", "ls", "--format", "{{.Replicas}} {{.Ports}}")


def move(to):
    return {"swarm_network_ingress": {"subnet": to}, "swarm_network_strategy": "stop"}


def deploy(lab):
    flags = ["--no-resolve-image", "--stop-grace-period=2s", "--constraint=node.role==manager", "--publish=8080:80"]
    lab.docker(1, "service", "create", "--detach", "--name=web", *flags, lab.image, "sleep", "10000")
    eventually(lambda: services(lab).startswith("1/1"))
    return lab


def assert_whole(lab, nodes=(1, 2)):
    assert services(lab) == "1/1 *:8080->80/tcp"
    assert lab.docker(1, "config", "ls", "--quiet") == ""
    assert lab.docker(1, "node", "ls", "--format", "{{.Availability}}").split() == ["Active"] * len(nodes)
    for node in nodes:
        assert "ingress-sbox" in lab.inspect(node, "network", "docker_gwbridge")["Containers"]


@pytest.fixture(scope="module")
def swarm(start_lab):
    lab = start_lab(2)
    # test_probe.py covers the probes, which would add a third to each run here.
    (lab.dir / "group_vars").mkdir()
    (lab.dir / "group_vars/swarm.yml").write_text("swarm_network_check_paths: false\n")
    return deploy(lab)


def test_a_route_that_only_a_worker_knows_is_refused_in_check_mode(swarm):
    swarm("exec", 2, "ip", "route", "add", "10.77.0.0/16", "dev", "eth0")
    left_blank = {"swarm_network_connection": None, "swarm_network_gwbridge": None}
    played = swarm.play(REPLACE, "--check", variables={**move("10.77.1.0/24"), **left_blank}, check=False)
    assert played.status != 0
    assert "route 10.77.0.0/16 (eth0) on n2" in played.output


def test_a_subnet_in_place_of_the_settings_is_refused_by_name(swarm):
    played = swarm.play(REPLACE, variables={"swarm_network_ingress": "subnet=10.40.0.0/22"}, check=False)
    assert played.status != 0
    assert "swarm_network_ingress must be a mapping" in played.output


def test_a_renumbering_without_a_goal_is_refused(swarm: Lab) -> None:
    played = swarm.play(PROJECT / "playbooks/renumber.yml", check=False)
    assert played.result("Survey the nodes, and plan")["msg"].startswith("Set swarm_network_reserved_subnets with")


def test_a_mistyped_variable_is_warned_of_and_one_of_the_users_own_is_not(swarm):
    played = swarm.play(REPLACE, variables={"swarm_network_gwbrige": {}, "swarm_name": "shop"})
    assert "swarm_network_gwbrige has no effect. Did you mean swarm_network_gwbridge?" in " ".join(
        played.output.split()
    )
    assert "swarm_name" not in played.output
    assert not played.changed


def test_check_mode_shows_each_network_before_and_after_and_a_tag_stops_at_the_plan(swarm):
    variables = {**move("10.59.0.0/24"), "swarm_network_gwbridge": {"subnet": "10.61.0.0/24", "allow_downtime": True}}
    shown = swarm.play(REPLACE, "--check", "--diff", variables=variables).output
    assert [shown.count(f"+++ after: {name}") for name in ("ingress", "docker_gwbridge on n")] == [1, 2]
    assert not swarm.play(REPLACE, "--tags=swarm_network_plan", variables=variables).changed
    assert subnet(swarm, 1, "ingress") != "10.59.0.0/24"


def test_a_saved_plan_is_applied_until_it_is_stale(swarm, tmp_path):
    plan = str(tmp_path / "plan.json")
    assert not swarm.play(REPLACE, variables={**move("10.63.0.0/24"), "swarm_network_save_plan": plan}).changed
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("plan.*")} == {0o600}
    assert "10.63.0.0/24" in (tmp_path / "plan.html").read_text()
    swarm.play(REPLACE, variables={"swarm_network_apply_plan": plan})
    assert subnet(swarm, 2, "ingress") == "10.63.0.0/24"

    swarm.task("swarm_ingress", {"subnet": "10.64.0.0/24", "strategy": "stop"})
    refused = swarm.play(REPLACE, variables={"swarm_network_apply_plan": plan}, check=False)
    assert refused.result("Survey the nodes, and plan")["code"] == "stale_plan"

    (tmp_path / "plan.json").write_text("")
    refused = swarm.play(REPLACE, variables={"swarm_network_apply_plan": plan}, check=False)
    assert refused.result("Survey the nodes, and plan")["msg"].startswith(f"The file {plan} is empty")


def test_a_limit_to_one_worker_rebuilds_its_bridge_alone(swarm):
    before = subnet(swarm, 1, "docker_gwbridge")
    swarm.play(REBUILD, "--limit=n2", variables={"swarm_network_gwbridge": {"subnet": "10.62.0.0/24"}})
    assert [subnet(swarm, node, "docker_gwbridge") for node in (1, 2)] == [before, "10.62.0.0/24"]
    assert_whole(swarm)


def test_a_host_that_fails_between_stages_has_the_services_put_back(swarm):
    before = subnet(swarm, 1, "ingress")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(swarm.play, REPLACE, variables=move("10.50.0.0/24"), check=False)
        eventually(lambda: swarm.docker(1, "config", "ls", "--quiet"))
        socket = swarm.dir / "n2/docker.sock"
        hidden = socket.rename(swarm.dir / "n2/hidden.sock")
        played = running.result()
        hidden.rename(socket)
    assert played.status != 0
    assert "Everything was put back" in played.output
    failure = played.result("Carry the plan out")
    assert failure["changed"]
    assert f"Now the ingress network is ingress ({before})" in failure["msg"]
    assert subnet(swarm, 1, "ingress") == before
    assert_whole(swarm)


def test_a_run_that_died_is_finished(swarm):
    swarm.die_while_moving_ingress("10.51.0.0/24")
    played = swarm.play(REPLACE, "--forks=1", variables=move("10.51.0.0/24"))
    assert played.output.count("TASK [") == 6, "as with any number of forks"
    verified = [record["result"]["nodes"] for record in played.records if "nodes" in record["result"]][-1]
    assert [node["verified"] for node in verified] == ["direct", "direct"]
    assert subnet(swarm, 2, "ingress") == "10.51.0.0/24"
    assert_whole(swarm)


def test_a_failed_restart_stops_the_run_and_the_next_one_finishes(swarm):
    wish = {"swarm_network_gwbridge": "{{ {'subnet': '10.52.0.0/24'} if inventory_hostname == 'n2' else {} }}"}
    stops = ["sh", "-c", "systemctl stop docker; false"]
    played = swarm.play(REBUILD, variables={**wish, "swarm_network_restart_command": stops}, check=False)
    assert played.status != 0
    assert "n2 is left drained" in played.output
    assert swarm.shell(2, "stat --format=%a /var/lib/swarmwright/*.json") == "600"
    swarm.play(REBUILD, variables=wish)
    assert subnet(swarm, 2, "docker_gwbridge") == "10.52.0.0/24"
    assert_whole(swarm)


def test_a_run_is_heard_and_keeps_its_lock_while_it_lives_and_stops_when_it_dies(swarm: Lab) -> None:
    before = subnet(swarm, 1, "docker_gwbridge")
    wish = {"swarm_network_gwbridge": {"subnet": "10.65.0.0/24", "allow_downtime": True}}
    gated = ["sh", "-c", "until [ -e /tmp/go-on ]; do sleep 0.2; done; systemctl restart docker"]
    with swarm.playing(REBUILD, {**wish, "swarm_network_restart_command": gated}) as first:
        lines = iter(first.stdout or [])
        assert any(re.match(r"\d\d:\d\d:\d\d \[\d+/\d+] Restart the Docker daemon of n2", line) for line in lines)
        second = swarm.play(REBUILD, variables=wish, check=False)
        assert second.result("Carry the plan out")["code"] == "locked"
        assert "n2: waiting for the restart_command to end" in next(lines)

    swarm.shell(2, "touch /tmp/go-on")
    eventually(lambda: not any(swarm.shell(node, "ls -d /tmp/swarmwright-mail-* || true") for node in (1, 2)))
    assert swarm.inspect(1, "node", "n2")["Spec"]["Availability"] == "drain"
    assert [subnet(swarm, node, "docker_gwbridge") for node in (1, 2)] == [before, "10.65.0.0/24"]
    swarm.play(REBUILD)
    assert_whole(swarm)


def test_a_drain_that_fails_is_put_back_and_the_next_run_does_not_take_it_up(swarm):
    before = subnet(swarm, 2, "docker_gwbridge")
    swarm.shell(2, "mkdir -p /only-here")
    flags = ["--no-resolve-image", "--stop-signal=KILL", "--mount=type=bind,readonly,src=/only-here,dst=/data"]
    swarm.docker(1, "service", "create", "--quiet", "--name=needy", *flags, swarm.image, "sleep", "10000")
    swarm.docker(2, "run", "--detach", "--name=tool", "--stop-signal=KILL", swarm.image, "sleep", "10000")
    wish = "{{ {'subnet': '10.56.0.0/24', 'restart_containers': true} if inventory_hostname == 'n2' else {} }}"
    variables = {"swarm_network_gwbridge": wish, "swarm_network_wait_timeout": 12}
    played = swarm.play(REBUILD, variables={**variables, "swarm_network_accept": ["move:needy"]}, check=False)
    assert played.status != 0
    assert "service needy runs 0 of 1" in played.output
    assert "back in service" in played.output

    assert not swarm.play(REBUILD).changed
    assert subnet(swarm, 2, "docker_gwbridge") == before
    assert "tool" in swarm.docker(2, "ps", "--format", "{{.Names}}")
    swarm.docker(1, "service", "rm", "needy")
    swarm.docker(2, "rm", "--force", "tool")
    assert_whole(swarm)


@pytest.mark.parametrize("serial", [1, 2], ids=["serial", "limit"])
def test_a_play_that_lacks_a_member_is_refused_before_any_change(swarm, tmp_path, serial):
    playbook = tmp_path / "playbook.yml"
    play = {"hosts": "swarm", "serial": serial, "gather_facts": False, "roles": ["swarmwright.docker.swarm_network"]}
    playbook.write_text(json.dumps([play]))
    before = swarm.inspect(1, "network", "ingress")["Id"]
    played = swarm.play(playbook, *["--limit=n1"] * (serial - 1), variables=move("10.57.0.0/24"), check=False)
    assert played.status != 0
    assert "this run does not include member n2" in played.output
    assert swarm.inspect(1, "network", "ingress")["Id"] == before


def test_ingress_and_a_bridge_are_judged_against_each_other_in_check_mode(swarm):
    variables = {**move("10.58.0.0/22"), "swarm_network_gwbridge": {"subnet": "10.58.1.0/24"}}
    played = swarm.play(REPLACE, "--check", variables=variables, check=False)
    assert played.status != 0
    assert "overlaps overlay network ingress (10.58.0.0/22)" in played.output


@pytest.fixture
def over_tls(swarm, tmp_path):
    """Restarts the daemons with mutual TLS, and gives the connection options for that."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", tmp_path / "key.pem"]
    subject = ["-subj", "/CN=lab", "-addext", "subjectAltName=IP:127.0.0.1"]
    run("openssl", "req", "-x509", *key, *subject, "-out", tmp_path / "cert.pem")
    files = "--tlscacert /etc/docker/cert.pem --tlscert /etc/docker/cert.pem --tlskey /etc/docker/key.pem"
    for node in (1, 2):
        shutil.copytree(tmp_path, swarm.dir / f"n{node}/etc", dirs_exist_ok=True)
        (swarm.dir / f"n{node}/etc/args").write_text(f"--host tcp://127.0.0.1:2376 --tlsverify {files}")
        swarm("restart", node)
    eventually(lambda: swarm.docker(1, "node", "ls", "--format", "{{.Status}}", check=False).split() == ["Ready"] * 2)
    eventually(lambda: services(swarm).startswith("1/1"))
    paths = {"ca_path": "cert.pem", "client_cert": "cert.pem", "client_key": "key.pem"}
    options = {name: f"/etc/docker/{file}" for name, file in paths.items()}
    return {"docker_host": "tcp://127.0.0.1:2376", "validate_certs": True, **options}


def test_a_worker_rejoins_over_tls_and_no_token_is_shown(swarm, over_tls):
    old = swarm.inspect(1, "node", "n2")["ID"]
    variables = {
        "swarm_network_gwbridge": "{{ {'subnet': '10.53.0.0/24'} if inventory_hostname == 'n2' else {} }}",
        "swarm_network_gwbridge_strategy": "rejoin",
        "swarm_network_connection": over_tls,
        "swarm_network_accept": ["rejoin:n2"],
        "swarm_network_check_traffic": False,
    }
    played = swarm.play(REBUILD, "-vvv", variables=variables)
    assert "SWMTKN" not in played.output + json.dumps(played.records)
    assert swarm.inspect(1, "node", "n2")["ID"] != old
    assert subnet(swarm, 2, "docker_gwbridge") == "10.53.0.0/24"
    assert_whole(swarm)


def test_a_single_node_with_a_ghost_gets_both_networks(start_lab, oldest_ansible):
    lab = deploy(start_lab(1))
    lab.shell(1, "docker service rm web; echo y | docker network rm ingress")
    eventually(lambda: not lab.docker(1, "ps", "--all", "--quiet"))
    assert "ingress-sbox" in lab.inspect(1, "network", "ingress")["Containers"]
    variables = {**move("10.54.0.0/24"), "swarm_network_gwbridge": {"subnet": "10.55.0.0/24"}}
    lab.play(REPLACE, variables=variables, ansible=oldest_ansible)
    assert (subnet(lab, 1, "ingress"), subnet(lab, 1, "docker_gwbridge")) == ("10.54.0.0/24", "10.55.0.0/24")
    assert_whole(deploy(lab), nodes=[1])

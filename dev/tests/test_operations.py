"""The playbooks status, abort and repair on real daemons. The fake swarm covers the other points of a kill."""

import os
import signal
import time
from collections.abc import Callable
from pathlib import Path

import pytest
from harness import PROJECT, Lab

STATUS, ABORT, REPAIR, REPLACE = (
    PROJECT / f"playbooks/{name}.yml" for name in ("status", "abort", "repair", "replace_ingress")
)
PLAN = "Survey the nodes, and plan"


def services(lab: Lab) -> str:
    return str(lab.docker(1, "service", "ls", "--format", "{{.Replicas}} {{.Ports}}"))


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture(scope="module")
def swarm(start_lab: Callable[[int], Lab]) -> Lab:
    lab = start_lab(2)
    # test_probe.py covers the probes.
    (lab.dir / "group_vars").mkdir()
    (lab.dir / "group_vars/swarm.yml").write_text("swarm_network_check_paths: false\nswarm_audit_settle_time: 1\n")
    flags = ["--no-resolve-image", "--stop-grace-period=3s", "--constraint=node.role==manager", "--publish=8080:80"]
    lab.docker(1, "service", "create", "--detach", "--name=web", *flags, lab.image, "sleep", "10000")
    eventually(lambda: services(lab).startswith("1/1"))
    return lab


def test_after_ctrl_c_the_closed_port_is_named_and_abort_opens_it(swarm: Lab) -> None:
    before = swarm.inspect(1, "network", "ingress")["IPAM"]
    move = {"swarm_network_ingress": {"subnet": "10.50.0.0/24"}, "swarm_network_strategy": "stop"}
    with swarm.playing(REPLACE, dict(move)) as run:
        assert run.stdout
        assert any("] Check on each node that nothing" in line for line in run.stdout)
        # Ansible hangs if a task's process is interrupted in the instant in which it prints.
        time.sleep(0.3)
        # Once, as a terminal does. The playbook's parent, timeout, would repeat the signal.
        os.kill(int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text()), signal.SIGINT)
        last_words = run.stdout.read()
    assert "published port 8080/tcp of web is closed" in last_words
    assert "swarmwright.docker.abort" in last_words

    # The signal has also reached the engine, since the lab's hosts are not behind SSH.
    status = swarm.play(STATUS)
    assert not status.changed
    ((work, alive),) = [(each["work"], each["alive"]) for each in status.result(PLAN)["runs"]]
    assert (work, alive) == ("replace the ingress network", False)
    assert "published port 8080/tcp of web is closed" in status.output

    assert swarm.play(ABORT).changed
    assert swarm.inspect(2, "network", "ingress")["IPAM"] == before
    assert services(swarm) == "1/1 *:8080->80/tcp"
    assert swarm.docker(1, "config", "ls", "--quiet") == ""


def test_a_broken_bridge_is_repaired_from_a_saved_plan(swarm: Lab, tmp_path: Path) -> None:
    swarm.docker(2, "network", "disconnect", "--force", "docker_gwbridge", "gateway_ingress-sbox")
    plan = str(tmp_path / "repair.json")
    assert not swarm.play(REPAIR, variables={"swarm_network_save_plan": plan}).changed
    assert "Restart the Docker daemon of n2" in (tmp_path / "repair.html").read_text()

    repaired = swarm.play(REPAIR, variables={"swarm_network_apply_plan": plan})
    assert [each.split(":")[0] for each in repaired.result(PLAN)["mends"]] == ["broken_gwbridge"]
    assert repaired.results("Fail on findings that were to be mended")
    assert "ingress-sbox" in swarm.inspect(2, "network", "docker_gwbridge")["Containers"]

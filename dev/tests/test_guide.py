"""Does the guide's jobs in turn on one swarm, as they are printed, and looks for their output in the real one."""

import re

import pytest
from harness import PROJECT

SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", (PROJECT / "docs/guide.md").read_text(), re.S | re.M))


@pytest.fixture(scope="module")
def swarm(lab):
    # The lab's only manager would be out of gossip for a minute after each restart. test_probe.py covers the probes.
    (lab.dir / "group_vars").mkdir()
    (lab.dir / "group_vars/swarm.yml").write_text("swarm_network_check_paths: false\n")
    lab.docker(1, "network", "create", "--driver=overlay", "shop")
    flags = ["--quiet", "--no-resolve-image", "--stop-grace-period=0s", "--replicas=2", "--publish=8080:80"]
    lab.docker(1, "service", "create", "--name=web", "--network=shop", *flags, lab.image, "httpd", "-f")
    return lab


def do(lab, folder, job):
    playbook, shown = (re.search(rf"```{kind}\n(.*?)```", SECTIONS[job], re.S)[1] for kind in ("yaml", "text"))
    (folder / "job.yml").write_text(playbook)
    played = lab.play(folder / "job.yml")
    for line in shown.splitlines():
        pattern = r"\s+".join(re.escape(word) for word in line.split()).replace(re.escape("..."), ".*")
        assert re.search(re.sub(r"\d+(?=\\s\+m?s\b)", r"\\d+", pattern), played.output), f"{line}\n{played.output}"
    return played


def test_nodes_that_cannot_talk(swarm, tmp_path):
    rule = "INPUT -s 198.18.0.2 -p udp --dport 4789 -j DROP"
    swarm.shell(1, f"iptables -A {rule}")
    try:
        do(swarm, tmp_path, "Nodes cannot talk")
    finally:
        swarm.shell(1, f"iptables -D {rule}")


def test_a_vpn_clash(swarm, tmp_path):
    played = do(swarm, tmp_path, "A VPN clashes with Docker's ranges")
    assert "swarm-way-back-20" in played.output
    assert swarm.inspect(2, "network", "bridge")["IPAM"]["Config"][0]["Subnet"].startswith("192.168.")


def test_a_wrong_mtu(swarm, tmp_path):
    played = do(swarm, tmp_path, "The MTU is wrong")
    assert len(played.output.splitlines()) < 120
    assert "mtu 1400" in swarm.shell(2, "ip link show docker0")


def test_a_run_that_died(swarm, tmp_path):
    swarm.die_while_moving_ingress("10.40.0.0/28")
    do(swarm, tmp_path, "A run died")
    assert "2/2 *:8080->80/tcp" in swarm.docker(1, "service", "ls", "--format", "{{.Replicas}} {{.Ports}}")


def test_a_full_ingress_network(swarm, tmp_path):
    swarm.task("swarm_ingress", {"subnet": "10.41.0.0/28", "strategy": "stop"})
    swarm.docker(1, "service", "update", "--quiet", "--replicas=7", "web")
    do(swarm, tmp_path, "The ingress network is full")

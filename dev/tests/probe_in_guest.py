"""The probe of VIPs, published ports and ESP, which need the guest's kernel. It is slow, so it runs only by name."""

import json
import shutil
import time

import pytest
from harness import JAR

NODES = (1, 2)
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar"]


def inside(lab, node, *command, stdin=""):
    return lab("shell", node, *command, stdin=stdin)


def engine(lab, node, module, **args):
    jar = lab.dir / f"n{node}/tmp/engine.jar"
    return json.loads(inside(lab, node, *JAVA, jar, stdin=json.dumps({"module": module, "args": args})))


@pytest.fixture(scope="module")
def swarm(start_lab):
    lab = start_lab(len(NODES), kernel="guest")
    lab.docker(1, "network", "create", "--driver=overlay", "--opt=encrypted", "secret")
    flags = ["--detach", "--no-resolve-image", "--name=web", "--mode=global", "--network=secret", "--publish=8080:80"]
    lab.docker(1, "service", "create", *flags, lab.image, "httpd", "-f", "-h", "/www")
    for node in NODES:
        shutil.copy(JAR, lab.dir / f"n{node}/tmp/engine.jar")
    deadline = time.monotonic() + 300
    while lab.docker(1, "service", "ls", "--format", "{{.Replicas}}") != "2/2":
        assert time.monotonic() < deadline
        time.sleep(2)
    return lab


@pytest.fixture(scope="module")
def audit(swarm):
    introductions = [engine(swarm, node, "swarm_network_probe")["probe"] for node in NODES]

    def take():
        probes = introductions
        for _ in ("send", "collect"):
            probes = [engine(swarm, node, "swarm_network_probe", probes=probes)["probe"] for node in NODES]
        return engine(swarm, 1, "swarm_network_info", probes=probes)

    return take


def test_everything_answers_on_a_healthy_swarm(audit):
    result = audit()
    assert result["findings"] == []
    assert [trial["answers_on"] for trial in result["probed_services"]] == [["n1", "n2"]] * 3
    assert [("esp" in path["tested"], path["mtu"]) for path in result["paths"]] == [(True, 1500)] * 2


def test_esp_that_is_dropped(swarm, audit):
    inside(swarm, 2, "iptables", "-I", "INPUT", "-p", "esp", "-j", "DROP")
    findings = audit()["findings"]
    inside(swarm, 2, "iptables", "-D", "INPUT", "-p", "esp", "-j", "DROP")
    assert [(finding["code"], finding["port"]) for finding in findings] == [("path_blocked", "esp")]


def test_a_node_whose_balancers_forward_nothing(swarm, audit):
    stop_forwarding = "nsenter --net=$sandbox sh -c 'echo 0 >/proc/sys/net/ipv4/ip_forward'"
    inside(swarm, 2, "sh", "-ec", f"cd /run/docker/netns; for sandbox in ingress_sbox lb_*; do {stop_forwarding}; done")
    (finding,) = audit()["findings"]
    assert (finding["code"], finding["nodes"]) == ("service_unreachable", ["n2"])
    assert "the address" in finding["msg"]
    assert "port 8080" in finding["msg"]

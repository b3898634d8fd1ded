"""The probe through both roles, on two real nodes whose data path is closed one way."""

import pytest
from harness import PROJECT


@pytest.fixture(scope="module")
def blocked(lab):
    lab.shell(1, "iptables -A INPUT -s 198.18.0.2 -p udp --dport 4789 -j DROP")
    return lab


def test_the_audit_names_the_blocked_path_and_draws_it(blocked, tmp_path, oldest_ansible):
    variables = {"swarm_audit_probe": True, "swarm_audit_report": str(tmp_path / "page.html")}
    played = blocked.play(PROJECT / "playbooks/audit.yml", variables=variables, ansible=oldest_ansible)

    (finding,) = played.result("Judge the surveys")["findings"]
    assert [finding[key] for key in ("code", "from", "to", "port")] == ["path_blocked", ["n2"], ["n1"], "4789/udp"]
    page = (tmp_path / "page.html").read_text()
    assert page.count("4789/udp blocked") == page.count("no reply") == 1
    assert not played.changed


def test_services_are_not_moved_across_it(blocked):
    flags = ["--detach", "--no-resolve-image", "--name=web", "--publish=8080:80"]
    blocked.docker(1, "service", "create", *flags, blocked.image, "sleep", "10000")
    before = blocked.inspect(1, "network", "ingress")["Id"]
    variables = {"swarm_network_ingress": {"subnet": "10.40.0.0/22"}, "swarm_network_strategy": "stop"}
    played = blocked.play(PROJECT / "playbooks/replace_ingress.yml", variables=variables, check=False)

    assert played.status != 0
    assert "path_blocked" in [record["result"].get("code") for record in played.records]
    assert blocked.inspect(1, "network", "ingress")["Id"] == before
    assert not played.changed

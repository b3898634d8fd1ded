"""audit.yml on three real nodes: first healthy, then not."""

import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from harness import PROJECT, Lab

AUDIT = PROJECT / "playbooks/audit.yml"


@pytest.fixture(scope="module")
def lab(start_lab):
    return start_lab(3)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_a_healthy_swarm_passes_the_strictest_audit(lab, tmp_path, oldest_ansible):
    variables = {"swarm_audit_fail_on": "warning", "swarm_audit_report": str(tmp_path / "page.html")}
    played = lab.play(AUDIT, variables=variables, ansible=oldest_ansible)

    table = played.result("Show the result")["msg"]
    assert ["n3", "worker", "ready", "yes"] in [line.split() for line in table]
    assert "No findings." in table
    assert "6 of 256 in 10.0.0.0/24" in Page(tmp_path / "page.html").text
    assert not played.changed


def test_a_first_host_that_cannot_be_reached_is_a_finding_and_alone_a_failure(lab: Lab, tmp_path: Path) -> None:
    ssh = tmp_path / "ssh"
    ssh.write_text("#!/bin/sh\necho No route >&2; exit 255\n")
    ssh.chmod(0o700)
    away = tmp_path / "away.ini"
    away.write_text(f"[swarm]\naway ansible_connection=ssh ansible_ssh_executable={ssh}\n")
    variables = {"swarm_audit_report": ""}

    played = lab.play(AUDIT, "--inventory", lab.inventory, inventory=away, variables=variables)
    (finding,) = played.result("Weigh the findings", "away")["findings"]
    assert (finding["code"], finding["nodes"]) == ("node_unreachable", ["away"])
    assert "No route" in finding["msg"]

    alone = lab.play(AUDIT, inventory=away, variables=variables, check=False)
    assert alone.result("Make sure that some node was read", "away")["msg"].startswith("away could not be read: ")


def test_findings_fail_the_audit_and_reach_the_page_as_text(lab, tmp_path, oldest_ansible):
    label = "<script>alert(1)</script>{{ 6 * 7 }}\"'&"
    name = '<img src=x onerror="alert(1)">{{ 6 * 7 }}'
    network = lab.docker(2, "network", "create", "--subnet", "10.70.1.0/24", name)
    lab.docker(2, "run", "-d", "--network", network, "--label", f"system={label}", lab.image, "sleep", "1000")
    lab.docker(2, "network", "disconnect", "--force", "docker_gwbridge", "gateway_ingress-sbox")
    lab("kill", 3)
    variables = {
        "swarm_audit_fail_on": "error",
        "swarm_audit_report": str(tmp_path / "page.html"),
        "swarm_audit_settle_time": 1,
        "swarm_audit_reserved_subnets": ["10.70.0.0/16"],
    }
    played = lab.play(AUDIT, variables=variables, check=False, ansible=oldest_ansible)

    assert played.status != 0
    failure = json.dumps(played.result("Fail on findings"))
    for words in ["n3 could not be read", "overlaps reserved subnet", "n2 has lost the ingress sandbox"]:
        assert words in failure
    assert "{{ 6 * 7 }}" in failure
    page = Page(tmp_path / "page.html")
    assert label in page.text
    assert name in page.text
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert not page.attributes & {"src", "href", "onerror"}

"""The playbooks on a server with a firewall rule and data: the refusal, the plan's page and the audit agree."""

import html
import json
import re

import pytest
from harness import examples

RULE = "DOCKER-USER -d 172.16.0.0/12 -m conntrack --ctstate NEW -j DROP"
GOAL = {
    "swarm_network_reserved_subnets": ["10.0.0.0/16", "172.16.0.0/12"],
    "swarm_network_pool": ["192.168.128.0/17"],
    "swarm_network_strategy": "stop",
}


@pytest.fixture(scope="module")
def refusal(lab):
    lab.shell(2, f"iptables -I {RULE} -m comment --comment hunter2; mkdir /srv/db")
    flags = ["--quiet", "--no-resolve-image", "--constraint=node.role==worker", "--mount=type=bind,src=/srv/db,dst=/db"]
    lab.docker(1, "service", "create", "--name=db", *flags, lab.image, "httpd", "-f")
    played = lab.play("swarmwright.docker.renumber", "--check", variables=GOAL, check=False)
    assert (played.status != 0, played.changed, "hunter2" in played.output) == (True, False, False), played.output
    return next(record["result"] for record in played.records if record["result"].get("code"))


def shown(page):
    section = page.read_text().split('<section id="verdicts">')[1].split("</section>")[0]
    return [html.unescape(re.sub("<.*?>", "", row)).strip() for row in section.split("<tr>")[2:]]


def test_the_refusal_is_the_one_in_the_manual(refusal):
    assert refusal["msg"].split() == examples("docs/safety.md", "text")[0].split()


def test_the_audit_names_what_was_refused(lab, refusal, tmp_path, oldest_ansible):
    variables = {**GOAL, "swarm_audit_report": str(tmp_path / "audit.html")}
    played = lab.play("swarmwright.docker.audit", variables=variables, ansible=oldest_ansible)
    findings = played.result("Share the result")["ansible_facts"]["swarm_audit_findings"]
    refused = [each["msg"] for each in refusal["verdicts"] if each["verdict"] == "refused"]
    assert len(refused) == 2
    assert [each["msg"] for each in findings if each["code"] == "at_risk"] == refused


def test_what_the_refusal_prints_is_accepted_and_both_pages_show_it(lab, refusal, tmp_path):
    accepted = json.loads(re.search(r"swarm_network_accept: (\[.*\])", refusal["msg"])[1])
    variables = {**GOAL, "swarm_network_accept": accepted, "swarm_audit_report": str(tmp_path / "audit.html")}
    lab.play("swarmwright.docker.audit", variables=variables)
    lab.play("swarmwright.docker.renumber", variables={**variables, "swarm_network_save_plan": f"{tmp_path}/plan.json"})
    rows = shown(tmp_path / "plan.html")
    assert [row.split()[0] for row in rows] == ["carried", "accepted", "accepted"]
    assert rows == shown(tmp_path / "audit.html")

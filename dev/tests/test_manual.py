"""Runs the manual's examples as they are printed. Only their addresses become the lab's."""

import json

import pytest
import yaml
from harness import JAR, examples, run


def subnet(lab, network):
    return lab.inspect(1, "network", network)["IPAM"]["Config"][0]["Subnet"]


@pytest.fixture(scope="module")
def single(start_lab):
    return start_lab(1)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("docs/ingress.md", {"ingress": "10.44.0.0/22"}),
        ("docs/gwbridge.md", {"docker_gwbridge": "10.45.0.0/24"}),
        ("docs/role.md", {"ingress": "10.46.0.0/22", "docker_gwbridge": "10.47.0.0/24"}),
        ("docs/migration.md", {"shop": "10.60.0.0/22", "data": "172.30.0.0/24"}),
    ],
)
def test_the_networks_end_as_a_page_says(single, tmp_path, page, expected):
    for example in examples(page):
        entries = yaml.safe_load(example)
        if "hosts" in entries[0]:
            entries = tmp_path / "example.yml"
            entries.write_text(example)
        single.play(entries)
    assert {network: subnet(single, network) for network in expected} == expected


def test_the_json_request(single):
    (request,) = examples("docs/protocol.md", "json")
    answer = run("java", "-jar", JAR, stdin=request, env={"DOCKER_HOST": f"unix://{single.dir}/n1/docker.sock"})
    assert json.loads(answer.stdout)["diff"]["after"]["subnet"] == subnet(single, "ingress") == "10.48.0.0/22"


def test_joining_leaving_and_pruning(start_lab):
    lab = start_lab(2)
    lab.docker(2, "swarm", "leave")
    lab.docker(1, "node", "rm", "--force", "n2")
    join, leave, prune = (
        yaml.safe_load(text.replace("192.0.2.", "198.18.0.")) for text in examples("docs/membership.md")
    )
    lab.play(join, hosts="n2", variables={"worker_token": lab.docker(1, "swarm", "join-token", "--quiet", "worker")})
    variables = {"leaving_node_id": lab.inspect(1, "node", "n2")["ID"]}
    lab.play(leave, hosts="n2", variables=variables)
    lab.play(prune, hosts="n1")
    assert lab.docker(1, "node", "ls", "--format", "{{.Hostname}}") == "n1"

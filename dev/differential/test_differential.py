"""Runs the same tasks through community.docker and this collection, each on a swarm of its own."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cases import DIFFERENT, SAME, Task
from harness import CACHE, PROJECT, Lab, require

COMMUNITY_BIN = Path(os.environ.get("COMMUNITY_BIN", CACHE / "tools-community/bin"))
CASES = {**SAME, **{case: difference.steps for case, difference in DIFFERENT.items()}}
COMPARED = ["changed", "failed", "actions", "diff", "exists", "network"]
# What Docker picks, and so differs between any two daemons.
PICKED_KEYS = {"Id", "Created", "EndpointID", "MacAddress", "Peers"}
PICKED_VALUES = r"\b(172\.\d+|10\.0|192\.168)\.\d+\.\d+|^4\d{3}$"
# Only here does the node join a new ingress network, and then it shows its own copy. The migration page says so.
INGRESS_KEYS = ["Name", "Driver", "Scope", "Ingress", "Internal", "Attachable", "IPAM"]


def is_about_dockers_endpoint(value):
    """community.docker reports disconnecting it. The migration page says that this collection never does."""
    return isinstance(value, str) and value.endswith("-endpoint")


def comparable(value):
    if isinstance(value, list):
        return [comparable(item) for item in value if not is_about_dockers_endpoint(item)]
    if isinstance(value, str):
        return re.sub(PICKED_VALUES, "picked", value)
    if not isinstance(value, dict):
        return value
    kept = [key for key in value if key not in PICKED_KEYS and not is_about_dockers_endpoint(key)]
    plain = {key: comparable(value[key]) for key in kept}
    if plain.get("Ingress"):
        return {key: plain[key] for key in INGRESS_KEYS}
    if plain.get("Containers"):
        plain["Containers"] = sorted(plain["Containers"].values(), key=lambda endpoint: endpoint["Name"])
    return plain


def with_shared_diff(theirs, ours):
    """Both, less what the migration page says of `diff`: ours has the true old values, and what a recreate drops."""
    if "before" not in theirs.get("diff", {}):
        return theirs, ours
    shared = {
        "before": [key for key in theirs["diff"]["before"] if not key.startswith(("ipam_config[", "connected."))],
        "after": list(theirs["diff"]["after"]),
    }

    def narrowed(seen):
        sides = {side: {key: seen["diff"][side][key] for key in keys} for side, keys in shared.items()}
        return {**seen, "diff": {**seen["diff"], **sides}}

    return narrowed(theirs), narrowed(ours)


def shell(name, script):
    """A lookup runs on the controller, and is much quicker than a module."""
    return {"name": name, "ansible.builtin.debug": {"msg": "{{ lookup('pipe', script) }}"}, "vars": {"script": script}}


def tasks(cases, lab, node, collection, connection):
    docker = f"env LAB={lab.env['LAB']} {PROJECT}/dev/lab/lab docker {node}"
    networks = f"{docker} network ls -q --filter name=t0 --filter name=t1 --filter name=t2"
    image = lab.image
    for case, steps in cases.items():
        for index, step in enumerate(steps):
            if isinstance(step, Task):
                yield {
                    "name": f"{case} {index}",
                    f"{collection}.{step.module}": {**step.args, **connection},
                    "check_mode": step.check,
                    "diff": step.diff,
                    "ignore_errors": True,
                    "vars": {"docker": docker},
                }
                yield shell(f"{case} {index} state", f"echo state; {networks} | xargs -r {docker} network inspect")
            else:
                yield shell("prepare", f"{docker} {step.replace('IMAGE', image)}")
        # Twice, because a config-only network goes only after its users.
        remove = f"{networks} | xargs -r -n 1 {docker} network rm"
        yield shell("clean", f"{docker} ps -aq | xargs -r {docker} rm -f; {remove}; {remove}")


def observe(played, host, name):
    result = played.result(name, host)
    state = json.loads(played.result(f"{name} state", host)["msg"].removeprefix("state") or "[]")
    seen = {key: result[key] for key in COMPARED if key in result}
    seen["failed"] = bool(result.get("failed"))
    if "not a valid CIDR" in result.get("msg", ""):
        seen["msg"] = result["msg"]
    return comparable({**seen, "state": sorted(state, key=lambda network: network["Name"])})


def summary(seen):
    """The verdict, then each network with its driver and its containers' addresses."""
    words = ["failed" if seen["failed"] else "changed" if seen["changed"] else "ok"]
    for network in seen["state"]:
        words.append(f"{network['Name']}:{'ingress' if network['Ingress'] else network['Driver']}")
        words += [f"{each['Name']}@{each['IPv4Address'].split('/')[0]}" for each in network.get("Containers") or []]
    return " ".join(words)


@pytest.fixture(scope="module")
def outcomes(request):
    """For each selected case, what community.docker and this collection gave for each task."""
    require(os.geteuid() == 0, "the lab needs root")
    require((COMMUNITY_BIN / "ansible-playbook").exists(), f"no Ansible with community.docker in {COMMUNITY_BIN}")
    selected = [item.callspec.params["case"] for item in request.session.items if item.module is request.module]
    cases = {case: CASES[case] for case in selected}
    lab = Lab(f"{os.environ.get('LAB', 'differential')}-{os.getpid()}")
    try:
        lab("up", 2, 0)
        for node in (1, 2):
            lab.docker(node, "swarm", "init", "--advertise-addr", "eth0")
        # community.docker needs Python packages that the nodes lack, so it runs here and uses the node's socket.
        socket = {"docker_host": f"unix://{lab.dir}/n1/docker.sock"}
        with ThreadPoolExecutor() as pool:
            their_tasks = list(tasks(cases, lab, 1, "community.docker", socket))
            running = pool.submit(lab.play, their_tasks, hosts="localhost", ansible=COMMUNITY_BIN)
            ours = lab.play(list(tasks(cases, lab, 2, "swarmwright.docker", {})), hosts="n2")
            theirs = running.result()
    finally:
        lab("down")
    return {
        case: [
            (observe(theirs, "localhost", f"{case} {index}"), observe(ours, "n2", f"{case} {index}"))
            for index, step in enumerate(steps)
            if isinstance(step, Task)
        ]
        for case, steps in cases.items()
    }


@pytest.mark.parametrize("case", SAME)
def test_both_collections_give_the_same_returns_and_state(outcomes, case):
    for pair in outcomes[case]:
        theirs, ours = with_shared_diff(*pair)
        assert ours == theirs
        assert not ours["failed"] or case == "bad subnets"


@pytest.mark.parametrize("case", DIFFERENT)
def test_a_difference_is_real_and_is_on_the_migration_page(outcomes, case):
    *before, (theirs, ours) = outcomes[case]
    assert [pair[1] for pair in before] == [pair[0] for pair in before]
    assert (summary(theirs), summary(ours)) == (DIFFERENT[case].theirs, DIFFERENT[case].ours)
    assert f"\n| {case} |" in (PROJECT / "docs/migration.md").read_text()

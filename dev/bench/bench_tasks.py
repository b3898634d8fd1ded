"""What docker_network tasks cost, beside community.docker's, under one ansible-playbook."""

import json
import os
import statistics
import time
from typing import Any

from bench_lab import SOCKET, STATE, run

ROUNDS = 3
NAMES = [f"net{number}" for number in range(20)]
COMMUNITY = os.environ.get("COMMUNITY_BIN", "/var/cache/swarmwright/tools-community/bin")
CONNECTION = {"docker_host": f"unix://{SOCKET}"}


def play(tasks: list[dict[str, Any]]) -> float:
    variables = {"ansible_python_interpreter": f"{COMMUNITY}/python", "ansible_pipelining": True}
    path = STATE / "bench.yml"
    path.write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "vars": variables, "tasks": tasks}]))
    start = time.monotonic()
    run(f"{COMMUNITY}/ansible-playbook", str(path))
    return time.monotonic() - start


def loop(collection: str) -> list[dict[str, Any]]:
    return [{f"{collection}.docker.docker_network": {"name": "{{ item }}", **CONNECTION}, "loop": NAMES}]


def measure() -> None:
    batch = [{"swarmwright.docker.docker_networks": {"networks": [{"name": name} for name in NAMES], **CONNECTION}}]
    plays = {"empty": [], "theirs": loop("community"), "ours": loop("swarmwright"), "batch": batch}
    play(batch + batch + [{**plays["ours"][0], "loop": NAMES[:2]}])  # Makes the networks, and warms the cache.
    rounds = [{name: play(tasks) for name, tasks in plays.items()} for _ in range(ROUNDS)]
    theirs, ours, whole = (
        statistics.median(times[name] - times["empty"] for times in rounds) for name in ("theirs", "ours", "batch")
    )
    count = len(NAMES)
    print(f"Unchanged task: {ours / count:.2f} s, community.docker {theirs / count:.2f} s: {ours / theirs:.2f} times")
    print(f"{count} networks in one task: {whole:.2f} s")
    print(f"  {theirs / whole:.1f} times faster than community.docker's loop, {ours / whole:.1f} times than our own")

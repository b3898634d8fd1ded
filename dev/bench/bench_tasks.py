"""What docker_network tasks cost, beside community.docker's, under one ansible-playbook."""

import json
import os
import statistics
import time
from typing import Any

from bench_lab import SOCKET, STATE, run, send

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


def loop(collection: str, **options: str) -> list[dict[str, Any]]:
    return [{f"{collection}.docker.docker_network": {"name": "{{ item }}", **options, **CONNECTION}, "loop": NAMES}]


def in_one_task(**options: str) -> list[dict[str, Any]]:
    networks = [{"name": name, **options} for name in NAMES]
    return [{"swarmwright.docker.docker_networks": {"networks": networks, **CONNECTION}}]


def create_through_api(driver: str) -> float:
    start = time.monotonic()
    for name in NAMES:
        send("POST", "/networks/create", {"Name": name, "Driver": driver}).read()
    return time.monotonic() - start


def remove_after(seconds: float) -> float:
    for name in NAMES:
        send("DELETE", f"/networks/{name}").read()
    return seconds


def measure_creating(driver: str) -> None:
    rounds = []
    for _ in range(ROUNDS):
        empty = play([])
        theirs = remove_after(play(loop("community", driver=driver))) - empty
        whole = remove_after(play(in_one_task(driver=driver))) - empty
        rounds.append((theirs, whole, remove_after(create_through_api(driver))))
    theirs, whole, daemon = map(statistics.median, zip(*rounds, strict=True))
    print(f"Creating {len(NAMES)} {driver} networks in one task: {whole:.2f} s; the daemon alone: {daemon:.2f} s")
    print(f"  {theirs / whole:.1f} times faster than community.docker's loop, which takes {theirs:.1f} s")


def measure() -> None:
    measure_unchanged()
    play(in_one_task(state="absent"))
    for driver in ("overlay", "bridge"):
        measure_creating(driver)


def measure_unchanged() -> None:
    batch = in_one_task()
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

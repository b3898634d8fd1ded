"""How long 20 services are down, beside the floor: scaling them to zero and back."""

import json
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

from bench_lab import JAVA, PROJECT, STATE, create_services, get, request, run, send, wait_until

ROUNDS = 3
SERVICES = 20


def running() -> list[dict[str, Any]]:
    return [task for task in get("/tasks") if task["Status"]["State"] == "running"]


def scale(replicas: int) -> None:
    for service in get("/services"):
        spec = {**service["Spec"], "Mode": {"Replicated": {"Replicas": replicas}}}
        send("POST", f"/services/{service['ID']}/update?version={service['Version']['Index']}", spec).read()
    wait_until(lambda: len(running()) == replicas * SERVICES)


def floor(_: int) -> None:
    scale(0)
    scale(1)


def engine(turn: int) -> None:
    run(*JAVA, stdin=request("swarm_ingress", {"subnet": f"10.40.{turn}.0/24", "strategy": "stop"}))


def role(turn: int) -> None:
    variables = {"swarm_network_ingress": {"subnet": f"10.41.{turn}.0/24"}, "swarm_network_strategy": "stop"}
    playbook = PROJECT / "playbooks/replace_ingress.yml"
    run("ansible-playbook", "-i", str(STATE / "inventory.yml"), str(playbook), "-e", json.dumps(variables))


def outage(work: Callable[[int], None], turn: int) -> float:
    """From the first update of a service to the start of the last task, by Docker's own clock."""
    time.sleep(3)
    with send("GET", '/events?filters={"type":["service"]}') as events, ThreadPoolExecutor() as pool:
        first = pool.submit(events.readline)
        work(turn)
        began = float(json.loads(first.result())["timeNano"]) / 1e9
    return max(datetime.fromisoformat(task["Status"]["Timestamp"]).timestamp() for task in running()) - began


def measure() -> None:
    create_services(range(SERVICES), [])
    wait_until(lambda: len(running()) == SERVICES)
    role(ROUNDS)  # Warms the nodes' caches.
    rounds = [[outage(work, turn) for work in (floor, engine, role)] for turn in range(ROUNDS)]
    least, alone, staged = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"Outage of {SERVICES} services: floor {least:.1f} s")
    print(f"  engine {alone:.1f} s: {alone / least:.2f} times; role {staged:.1f} s: {staged / least:.2f} times")

"""A run of the role with nothing to change, beside a ping of the same hosts."""

import json
import statistics
import time
from pathlib import Path

from bench_lab import PROJECT, STATE, run

ROUNDS = 5


def play(playbook: Path) -> float:
    start = time.monotonic()
    run("ansible-playbook", "-i", str(STATE / "inventory.yml"), str(playbook))
    return time.monotonic() - start


def measure() -> None:
    ping, role = STATE / "ping.yml", PROJECT / "playbooks/replace_ingress.yml"
    ping.write_text(json.dumps([{"hosts": "swarm", "gather_facts": False, "tasks": [{"ansible.builtin.ping": {}}]}]))
    for _ in range(2):  # Warms the cache.
        play(role)
    rounds = [(play(ping), play(role)) for _ in range(ROUNDS)]
    least, idle = map(statistics.median, zip(*rounds, strict=True))
    print(f"The role with nothing to change on five nodes: {idle:.2f} s; ping {least:.2f} s: {idle / least:.2f} times")

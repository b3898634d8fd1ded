"""How long twelve nodes with a slow restart take, one at a time and in batches of four."""

import json
import re
import time

from bench_lab import PROJECT, STATE, create_services, get, run, wait_until

RESTART_SECONDS = 40
SERVICES, REPLICAS = 4, 6


def rebuild(subnet: str, at_once: int) -> float:
    variables = {
        "swarm_network_gwbridge": {"subnet": subnet},
        "swarm_network_max_unavailable": at_once,
        "swarm_network_restart_command": ["sh", "-c", f"sleep {RESTART_SECONDS} && systemctl restart docker"],
    }
    playbook = PROJECT / "playbooks/rebuild_gwbridge.yml"
    began = time.monotonic()
    said = run("ansible-playbook", "-i", str(STATE / "inventory.yml"), str(playbook), "-e", json.dumps(variables))
    seconds = time.monotonic() - began
    log = PROJECT / f"build/bench-batches-{at_once}.log"
    log.parent.mkdir(exist_ok=True)
    log.write_text(said)
    print(f"{at_once} at once: {seconds:.0f} s.", *re.findall(r"Moved .*", said), flush=True)
    return seconds


def measure() -> None:
    create_services(range(SERVICES), [], REPLICAS)
    wait_until(lambda: sum(task["Status"]["State"] == "running" for task in get("/tasks")) == SERVICES * REPLICAS)
    # The first run on a node delivers the engine, which is no part of either figure.
    run("ansible-playbook", "-i", str(STATE / "inventory.yml"), str(PROJECT / "playbooks/rebuild_gwbridge.yml"))
    batches, singly = rebuild("10.45.0.0/24", 4), rebuild("10.46.0.0/24", 1)
    print(f"Batches of four take {batches / singly:.2f} of the time")

"""What the probe adds to an audit of five nodes."""

import statistics
import time

from bench_lab import PROJECT, STATE, get, lab, run, wait_until

ROUNDS = 3


def audit(with_probe: bool) -> float:
    variables = f"swarm_audit_probe={with_probe} swarm_audit_fail_on=warning swarm_audit_report={STATE}/page.html"
    start = time.monotonic()
    run("ansible-playbook", "-i", str(STATE / "inventory.yml"), str(PROJECT / "playbooks/audit.yml"), "-e", variables)
    return time.monotonic() - start


def measure() -> None:
    lab("docker", "1", "network", "create", "--driver=overlay", "app")
    flags = ["--detach", "--no-resolve-image", "--name=web", "--mode=global", "--network=app", "--publish=8080:80"]
    lab("docker", "1", "service", "create", *flags, lab("image"), "httpd", "-f")
    wait_until(lambda: [task["Status"]["State"] for task in get("/tasks")].count("running") == len(get("/nodes")))
    audit(with_probe=True)  # Warms the cache.
    rounds = [(audit(with_probe=False), audit(with_probe=True)) for _ in range(ROUNDS)]
    plain, probing = map(statistics.median, zip(*rounds, strict=True))
    print(f"Audit of five nodes with the probe: {probing:.1f} s; without: {plain:.1f} s: {probing / plain:.2f} times")

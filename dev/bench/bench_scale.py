"""Time, requests and memory of a plan and an audit, as the services grow tenfold."""

import os
import subprocess
import time

from bench_lab import JAVA, STATE, create_services, get, request, run, wait_until

REQUESTS = {
    "Plan": request("swarm_ingress", {"subnet": "10.48.0.0/17", "strategy": "stop", "debug": True}, check_mode=True),
    "Audit": request("swarm_network_info", {"debug": True}),
}


def profile(text: str) -> str:
    path, log = STATE / "request.json", STATE / "progress.log"
    path.write_text(text)
    start = time.monotonic()
    with path.open() as stdin, log.open("w") as stderr:
        engine = subprocess.Popen(["timeout", "300", *JAVA], stdin=stdin, stdout=subprocess.DEVNULL, stderr=stderr)
        _, status, usage = os.wait4(engine.pid, 0)
    if status:
        raise RuntimeError(f"the engine failed on {text}")
    calls = log.read_text().count("GET /")
    return f"{time.monotonic() - start:.2f} s, {calls} requests, {usage.ru_maxrss / 1024:.0f} MB resident"


def grow(numbers: range) -> None:
    # No node meets the constraint, so each task has its record and address but no container.
    create_services(numbers, ["node.labels.none==true"])
    wait_until(lambda: sum(task["Status"]["State"] == "pending" for task in get("/tasks")) == numbers.stop)


def measure() -> None:
    run(*JAVA, stdin=request("swarm_ingress", {"subnet": "10.32.0.0/17"}))
    for numbers in (range(500), range(500, 5000)):
        grow(numbers)
        for name, text in REQUESTS.items():
            print(f"{name} at {numbers.stop} services: {profile(text)}")

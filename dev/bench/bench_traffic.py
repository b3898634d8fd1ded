"""What a client outside the nodes sees of each strategy, beside the floor: a forced update of the services."""

import itertools
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from bench_lab import ENV, JAVA, PROJECT, STATE, lab, run

LAB = str(PROJECT / "dev/lab/lab")
CLIENT = [LAB, "exec", "sw", sys.executable, str(PROJECT / "molecule/traffic/client.py")]
NODES = (1, 2, 3)
# One service has an overlay of its own, and the other needs a temporary one.
SERVICES = {"shop": ["--network", "back", "--publish", "8080:80"], "site": ["--publish", "8081:80"]}
URLS = [f"http://198.18.0.{node}:{port}" for node in NODES for port in (8080, 8081)]
SUBNETS = (f"10.40.{number}.0/24" for number in itertools.count())


def host(node: int) -> str:
    return f"tcp://198.18.0.{node}:2375" if (STATE / "guest").exists() else f"unix://{STATE}/n{node}/docker.sock"


def deploy() -> None:
    # A health check is costly in a guest, so it is frequent only while a task starts.
    health = ["--health-cmd", "wget -qO /dev/null 127.0.0.1", "--health-interval", "1h", "--health-timeout", "1m"]
    health += ["--health-start-period", "5m", "--health-start-interval", "2s"]
    common = ["--detach", "--no-resolve-image", "--replicas", "2", "--stop-signal", "KILL", *health]
    lab("docker", "1", "network", "create", "--driver", "overlay", "back")
    for name, flags in SERVICES.items():
        lab("docker", "1", "service", "create", "--name", name, *common, *flags, lab("image"), "httpd", "-fh", "/www")
    run(*CLIENT, "ready", *URLS)
    await_updates()


def await_updates() -> None:
    deadline = time.monotonic() + 600
    while True:
        states = lab("docker", "1", "service", "inspect", "--format", "{{json .UpdateStatus}}", *SERVICES)
        replicas = lab("docker", "1", "service", "ls", "--format", "{{.Replicas}}").split()
        if '"updating"' not in states and set(replicas) == {"2/2"}:
            return
        if time.monotonic() > deadline:
            raise TimeoutError(f"the services did not settle: {states}")
        time.sleep(3)


def request(module: str, node: int, **args: Any) -> str:
    return json.dumps({"module": module, "args": {"docker_host": host(node), "timeout": 180, **args}})


def engine(asked: str, killed_at: str = "") -> None:
    """With killed_at, the engine is killed as it announces that step."""
    progress = ""
    pipe = subprocess.PIPE
    command = [LAB, "exec", "sw", *JAVA]
    with subprocess.Popen(command, env=ENV, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(asked)
        process.stdin.close()
        for line in process.stderr or ():
            progress += f"{time.strftime('%X')} {line}"
            if killed_at and killed_at in line:
                process.kill()
                return
        result = process.stdout.read()
    with (PROJECT / "build/bench-traffic.log").open("a") as log:
        log.write(progress + result)
    if process.returncode or killed_at or "not proved" in result:
        raise RuntimeError(f"the run did not go as it should:\n{progress}{result}")


def forced_update() -> None:
    for name in SERVICES:
        lab("docker", "1", "service", "update", "--detach", "--no-resolve-image", "--force", name)
    await_updates()


def ingress(strategy: str, killed_at: str = "") -> None:
    others = [host(node) for node in NODES]
    asked = request("swarm_ingress", 1, subnet=next(SUBNETS), strategy=strategy, nodes=others, wait_timeout=300)
    if killed_at:
        engine(asked, killed_at)
        if "ingress" in lab("docker", "1", "network", "ls", "--format", "{{.Name}}").split():
            raise RuntimeError("the kill came too late: there is an ingress network")
        time.sleep(60)
    engine(asked)


def bridges(keep_ports: bool) -> None:
    shared = {"subnet": next(SUBNETS), "keep_ports": keep_ports, "state_dir": str(STATE / "state"), "wait_timeout": 300}
    for node in reversed(NODES):
        restart = [LAB, "restart", str(node)]
        engine(request("swarm_gwbridge", node, manager_host=host(1), restart_command=restart, **shared))


WORK: dict[str, Callable[[], None]] = {
    "update": forced_update,
    "stop": partial(ingress, "stop"),
    "rolling": partial(ingress, "rolling"),
    "detour": partial(ingress, "detour"),
    "detour-killed": partial(ingress, "detour", killed_at="Create the ingress network"),
    "bridges": partial(bridges, keep_ports=False),
    "keep-ports": partial(bridges, keep_ports=True),
}


def watch(name: str) -> None:
    stop = STATE / "stop"
    stop.unlink(missing_ok=True)
    began = time.monotonic()
    with subprocess.Popen([*CLIENT, "watch", str(stop), *URLS], env=ENV, stdout=subprocess.PIPE) as client:
        try:
            time.sleep(2)
            WORK[name]()
            time.sleep(2)
        finally:
            stop.touch()
        took = time.monotonic() - began
        seen = json.loads(client.communicate(timeout=60)[0])
    failed = sum(len(each["errors"]) for each in seen.values())
    asked = failed + sum(each["served"] for each in seen.values())
    gap = max(each["longest_gap"] for each in seen.values())
    print(
        f"  {name:14} {failed:5} of {asked:5} requests failed; longest gap {gap:5.1f} s; took {took:.0f} s", flush=True
    )
    with (PROJECT / "build/bench-traffic.log").open("a") as log:
        print(name, json.dumps(seen), file=log)
    run(*CLIENT, "ready", *URLS)


def measure() -> None:
    """BENCH_TRAFFIC names the work to do, in order. By default each kind is done once."""
    (PROJECT / "build").mkdir(exist_ok=True)
    deploy()
    print("Traffic to two services of two replicas, ten times a second on each node:", flush=True)
    for name in os.environ.get("BENCH_TRAFFIC", "").split() or WORK:
        watch(name)

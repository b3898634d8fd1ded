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
SERVICE = "shop"
URLS = [f"http://198.18.0.{node}:8080" for node in NODES]
FLOWS = [f"udp://198.18.0.{node}:8080" for node in NODES]
LOG = PROJECT / "build/bench-traffic.log"
SUBNETS = (f"10.40.{number}.0/24" for number in itertools.count())


def host(node: int) -> str:
    return f"tcp://198.18.0.{node}:2375" if (STATE / "guest").exists() else f"unix://{STATE}/n{node}/docker.sock"


def note(text: str) -> None:
    with LOG.open("a") as log:
        print(time.strftime("%X"), text.rstrip(), file=log)


def deploy() -> None:
    lab("docker", "1", "network", "create", "--driver", "overlay", "back")
    run(
        str(PROJECT / "molecule/traffic/deploy"),
        SERVICE,
        "--replicas=2",
        "--network=back",
        "--publish=8080:80",
        "--publish=8080:80/udp",
    )
    run(*CLIENT, "ready", *URLS)
    await_updates()


def await_updates() -> None:
    deadline = time.monotonic() + 600
    while True:
        states = lab("docker", "1", "service", "inspect", "--format", "{{json .UpdateStatus}}", SERVICE)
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
    pipe = subprocess.PIPE
    command = [LAB, "exec", "sw", *JAVA]
    with subprocess.Popen(command, env=ENV, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(asked)
        process.stdin.close()
        for line in process.stderr or ():
            note(line)
            if killed_at and killed_at in line:
                process.kill()
                return
        result = process.stdout.read()
    note(result)
    if process.returncode or killed_at or "not proved" in result:
        raise RuntimeError(f"the run did not go as it should (see {LOG}): {result}")


def forced_update() -> None:
    lab("docker", "1", "service", "update", "--detach", "--no-resolve-image", "--force", SERVICE)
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


def tally(seen: dict[str, Any], urls: list[str]) -> str:
    failed = sum(len(seen[url]["errors"]) for url in urls)
    asked = failed + sum(seen[url]["served"] for url in urls)
    return f"{failed:5} of {asked:5} failed, longest gap {max(seen[url]['longest_gap'] for url in urls):5.1f} s"


def watch(name: str) -> None:
    stop = STATE / "stop"
    stop.unlink(missing_ok=True)
    began = time.monotonic()
    with subprocess.Popen([*CLIENT, "watch", str(stop), *URLS, *FLOWS], env=ENV, stdout=subprocess.PIPE) as client:
        try:
            time.sleep(2)
            WORK[name]()
            time.sleep(2)
        finally:
            stop.touch()
        took = time.monotonic() - began
        seen = json.loads(client.communicate(timeout=60)[0])
    note(f"{name} {json.dumps(seen)}")
    print(f"  {name:14} {took:4.0f} s   HTTP: {tally(seen, URLS)}   UDP: {tally(seen, FLOWS)}", flush=True)
    run(*CLIENT, "ready", *URLS)


def measure() -> None:
    """BENCH_TRAFFIC names the work to do, in order. By default each kind is done once."""
    LOG.parent.mkdir(exist_ok=True)
    LOG.write_text("")
    deploy()
    print("Traffic to a service of two replicas, ten times a second on each node:", flush=True)
    for name in os.environ.get("BENCH_TRAFFIC", "").split() or WORK:
        watch(name)

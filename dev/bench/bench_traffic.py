"""What a client outside the nodes sees of each strategy, beside the floor: a forced update of the services."""

import itertools
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from ipaddress import IPv4Network
from typing import Any

from bench_lab import ENV, JAVA, PROJECT, STATE, lab, run

LAB = str(PROJECT / "dev/lab/lab")
CLIENT = [LAB, "exec", "sw", sys.executable, str(PROJECT / "molecule/traffic/client.py")]
NODES = (1, 2, 3)
SERVICES = {
    "api": "--network=back",
    "shop": "--network=back --publish=8080:80 --publish=8080:80/udp",
    "lone": "--publish=8081:80 --publish=8081:80/udp",
}
KINDS = {
    "HTTP": ("http://{}:8080", "http://{}:8081"),
    "keep-alive": ("keep://{}:8080", "keep://{}:8081"),
    "UDP": ("udp://{}:8080", "udp://{}:8081"),
    "calls": ("http://{}:8080/api",),
}
URLS = {kind: [url.format(f"198.18.0.{node}") for url in urls for node in NODES] for kind, urls in KINDS.items()}
EVERY_URL = [url for urls in URLS.values() for url in urls]
LOG = PROJECT / "build/bench-traffic.log"
SUBNETS = (f"10.40.{number}.0/24" for number in itertools.count())
# After the README's own ranges, each run takes the swarm out of the pool of the run before.
POOLS = ["192.168.128.0/17", *(f"100.{second}.0.0/17" for second in range(64, 128))]
RANGES = zip([["10.0.0.0/8", "172.16.0.0/12"], *([pool] for pool in POOLS)], POOLS, strict=False)


def host(node: int) -> str:
    return f"unix://{STATE}/n{node}/docker.sock"


def note(text: str) -> None:
    with LOG.open("a") as log:
        print(time.strftime("%X"), text.rstrip(), file=log)


def deploy() -> None:
    lab("docker", "1", "network", "create", "--driver", "overlay", "back")
    for name, flags in SERVICES.items():
        run(str(PROJECT / "molecule/traffic/deploy"), name, "--replicas=2", *flags.split())
    await_updates()
    run(*CLIENT, "ready", *EVERY_URL)


def await_updates() -> None:
    deadline = time.monotonic() + 600
    while True:
        states = lab("docker", "1", "service", "inspect", "--format", "{{json .UpdateStatus}}", *SERVICES)
        replicas = lab("docker", "1", "service", "ls", "--filter=name=api", "--format", "{{.Replicas}}").split()
        if '"updating"' not in states and set(replicas) == {"2/2"}:
            return
        if time.monotonic() > deadline:
            raise TimeoutError(f"the services did not settle: {states}")
        time.sleep(1)


def engine(request: str, killed_at: str = "") -> None:
    """With killed_at, the engine is killed as it announces that step."""
    pipe = subprocess.PIPE
    command = [LAB, "exec", "sw", *JAVA]
    steps: list[tuple[float, str]] = []
    with subprocess.Popen(command, env=ENV, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(request)
        process.stdin.close()
        for line in process.stderr or ():
            note(line)
            steps += [(time.monotonic(), step) for step in re.findall(r"\[\d+/\d+\] .*", line)]
            if killed_at and killed_at in line:
                process.kill()
                return
        result = process.stdout.read()
    note(result)
    if process.returncode or killed_at or "not proved" in result or "proved only" in result:
        raise RuntimeError(f"the run did not go as it should (see {LOG}): {result}")
    for (began, step), (ended, _) in itertools.pairwise([*steps, (time.monotonic(), "")]):
        note(f"{ended - began:5.1f} s  {step}")


def forced_update() -> None:
    for name in SERVICES:
        lab("docker", "1", "service", "update", "--detach", "--no-resolve-image", "--force", name)
    await_updates()


def ingress(strategy: str, killed_at: str = "") -> None:
    args = {"docker_host": host(1), "subnet": next(SUBNETS), "strategy": strategy, "nodes": list(map(host, NODES))}
    request = json.dumps({"module": "swarm_ingress", "args": args})
    if killed_at:
        engine(request, killed_at)
        if "ingress" in lab("docker", "1", "network", "ls", "--format", "{{.Name}}").split():
            raise RuntimeError("the kill came too late: there is an ingress network")
        time.sleep(60)
    engine(request)


def renumber() -> None:
    """The README's command."""
    reserved, pool = next(RANGES)
    settings = {
        "reserved_subnets": reserved,
        "move_default_pool": True,
        "pool": [pool],
        "strategy": "detour",
        "gwbridge": {"restart_containers": True},
        "way_back": str(STATE / f"way-back-{time.time():.0f}.json"),
    }
    variables = json.dumps({f"swarm_network_{name}": value for name, value in settings.items()})
    with LOG.open("a") as log:
        command = ["ansible-playbook", "-i", str(STATE / "inventory.yml"), "swarmwright.docker.renumber"]
        subprocess.run(
            [*command, "-e", variables],
            env=ENV,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            timeout=3000,
            check=True,
        )
    subnet = lab("docker", "1", "network", "inspect", "--format", "{{(index .IPAM.Config 0).Subnet}}", "ingress")
    if not IPv4Network(subnet.strip()).subnet_of(IPv4Network(pool)):
        raise RuntimeError(f"the ingress network is {subnet}, which is not in {pool} (see {LOG})")


WORK: dict[str, Callable[[], None]] = {
    "update": forced_update,
    "stop": partial(ingress, "stop"),
    "rolling": partial(ingress, "rolling"),
    "detour": partial(ingress, "detour"),
    "detour-killed": partial(ingress, "detour", killed_at="Create the ingress network"),
    "renumber": renumber,
}


def tally(seen: list[Any]) -> str:
    failed = sum(len(each["errors"]) for each in seen)
    asked = failed + sum(each["served"] for each in seen)
    reconnects = max(each["reconnects"] for each in seen)
    gap = max(each["longest_gap"] for each in seen)
    return f"{failed:5} of {asked:5} failed, longest gap {gap:5.1f} s" + f", {reconnects} reconnects" * bool(reconnects)


def watch(name: str) -> None:
    stop = STATE / "stop"
    stop.unlink(missing_ok=True)
    with subprocess.Popen([*CLIENT, "watch", str(stop), *EVERY_URL], env=ENV, stdout=subprocess.PIPE) as client:
        try:
            time.sleep(2)
            began = time.monotonic()
            WORK[name]()
            took = time.monotonic() - began
            time.sleep(2)
        finally:
            stop.touch()
            seen = json.loads(client.communicate(timeout=600)[0])
            note(f"{name} {json.dumps(seen)}")
    print(f"  {name}, {took:.0f} s", flush=True)
    for kind, urls in URLS.items():
        print(f"    {kind:11}{tally([seen[url] for url in urls])}", flush=True)
    run(*CLIENT, "ready", *EVERY_URL)


def measure() -> None:
    """BENCH_TRAFFIC names the work to do, in order. By default each kind is done once."""
    LOG.parent.mkdir(exist_ok=True)
    LOG.write_text("")
    if furnishings := os.environ.get("BENCH_FURNISH", "").split():
        for node, word in zip(NODES, itertools.cycle(furnishings)):
            lab("furnish", str(node), word)
    deploy()
    print("Traffic to services of two replicas, on each node:", flush=True)
    for name in os.environ.get("BENCH_TRAFFIC", "").split() or WORK:
        watch(name)

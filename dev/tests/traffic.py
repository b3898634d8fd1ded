"""Services that answer, and a client outside the nodes that asks them while a test changes their networks."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

from harness import JAR, PROJECT, run

FOLDER = PROJECT / "molecule/traffic"
CLIENT = [sys.executable, FOLDER / "client.py"]


def urls(nodes, port, schemes=("http", "keep", "slow", "udp")):
    return [f"{scheme}://198.18.0.{node}:{port}" for scheme in schemes for node in nodes]


def deploy(lab, name, port, *flags):
    published = [f"--publish={port}:80", f"--publish={port}:80/udp"]
    run(FOLDER / "deploy", name, "--replicas=2", *published, *flags, env=lab.env)
    deadline = time.monotonic() + 300
    while lab.docker(1, "service", "ls", f"--filter=name={name}", "--format={{.Replicas}}") != "2/2":
        assert time.monotonic() < deadline
        time.sleep(2)


def tasks_made(lab, name):
    return len(lab.docker(1, "service", "ps", "--quiet", name).split())


def _request(lab, nodes, subnet):
    hosts = [f"unix://{lab.dir}/n{node}/docker.sock" for node in nodes]
    args = {"docker_host": hosts[0], "nodes": hosts, "subnet": subnet, "strategy": "detour", "timeout": 180}
    return json.dumps({"module": "swarm_ingress", "args": args})


def _on_switch(lab, *command):
    return ["env", f"LAB={lab.env['LAB']}", PROJECT / "dev/lab/lab", "exec", "sw", *command]


def move_ingress(lab, nodes, subnet):
    """The engine runs on the switch, so its own proof comes from outside too."""
    request = _request(lab, nodes, subnet)
    return json.loads(lab("exec", "sw", "java", "-jar", JAR, stdin=request, check=False, timeout=1200))


def kill_move(lab, nodes, subnet, step):
    """Kills the engine as it announces that step."""
    pipe = subprocess.PIPE
    with subprocess.Popen(_on_switch(lab, "java", "-jar", JAR), stdin=pipe, stderr=pipe, text=True) as engine:
        engine.stdin.write(_request(lab, nodes, subnet))
        engine.stdin.close()
        assert any(step in line for line in engine.stderr)
        engine.kill()


@contextmanager
def losing_nothing(lab, asked):
    lab("exec", "sw", *CLIENT, "ready", *asked)
    stop = lab.dir / "stop"
    stop.unlink(missing_ok=True)
    command = _on_switch(lab, *CLIENT, "watch", stop, *asked)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        try:
            yield
        finally:
            stop.touch()
        seen = json.loads(client.communicate(timeout=600)[0])
    lost = [f"{url}: {len(each['errors'])}, from {first}" for url, each in seen.items() for first in each["errors"][:1]]
    assert not lost, "\n".join(lost)
    assert min(each["served"] for each in seen.values()) >= 25

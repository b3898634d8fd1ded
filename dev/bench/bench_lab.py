"""The lab, its manager's API and the engine, as the benchmarks drive them."""

import http.client
import json
import os
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
ENV = {**os.environ, "LAB": os.environ.get("LAB", f"bench{os.getpid()}"), "ANSIBLE_COLLECTIONS_PATH": str(PROJECT)}


def run(*command: str, stdin: str = "") -> str:
    done = subprocess.run(command, env=ENV, input=stdin, capture_output=True, text=True, timeout=1800, check=False)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}\n{done.stderr}")
    return done.stdout.strip()


def lab(*arguments: str) -> str:
    return run(str(PROJECT / "dev/lab/lab"), *arguments)


JAR = run(str(PROJECT / "dev/jar"))
# What the modules pass, but for their class archive.
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms32m", "-jar", JAR]
STATE = Path(lab("dir"))
SOCKET = STATE / "n1/docker.sock"


def send(method: str, path: str, body: Any = None) -> http.client.HTTPResponse:
    connection = http.client.HTTPConnection("localhost")
    connection.sock = socket.socket(socket.AF_UNIX)
    connection.sock.settimeout(300)
    connection.sock.connect(str(SOCKET))
    connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
    response = connection.getresponse()
    if not 200 <= response.status < 300:
        raise RuntimeError(f"{method} {path}: {response.read()!r}")
    return response


def get(path: str) -> Any:
    return json.load(send("GET", path))


def request(module: str, args: dict[str, Any], check_mode: bool = False) -> str:
    return json.dumps({"module": module, "args": {"docker_host": f"unix://{SOCKET}", **args}, "check_mode": check_mode})


def create_services(numbers: range, constraints: list[str], replicas: int = 1) -> None:
    container = {"Image": lab("image"), "Command": ["httpd", "-f"], "StopGracePeriod": 0}
    for number in numbers:
        spec = {
            "Name": f"s{number}",
            "Mode": {"Replicated": {"Replicas": replicas}},
            "TaskTemplate": {"ContainerSpec": container, "Placement": {"Constraints": constraints}},
            "EndpointSpec": {"Ports": [{"TargetPort": 80, "PublishedPort": 8000 + number}]},
        }
        send("POST", "/services/create", spec).read()


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the lab did not get there within 300 s")
        time.sleep(0.1)

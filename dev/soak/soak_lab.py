"""The lab: its nodes, their Docker APIs and their processes."""

import http.client
import json
import socket
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

PROJECT = Path(__file__).resolve().parents[2]
LAB = PROJECT / "dev/lab/lab"
MANAGERS = (1, 2, 3)
NODES = (*MANAGERS, 4, 5)
STATE_DIR = "/var/lib/soak-state"


class LabError(Exception):
    """A daemon or a command did not do what was asked."""


def run(*command: str | Path, timeout: float = 120) -> str:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise LabError(str(error)) from error
    if done.returncode:
        raise LabError(f"{' '.join(map(str, command))}: {done.stdout}{done.stderr}".strip())
    return done.stdout.strip()


def eventually(attempt: Callable[[], T], seconds: float = 60) -> T:
    """Repeats an attempt until it raises no LabError, or the time is up."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except LabError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.5)


def tcp_host(node: int) -> str:
    return f"tcp://198.18.0.{node}:2375"


def on_each_node(work: Callable[[int], T]) -> list[T]:
    with ThreadPoolExecutor(len(NODES)) as pool:
        return list(pool.map(work, NODES))


class Lab:
    def __init__(self, name: str, jar: Path, kernel: str = "host") -> None:
        self.kernel = kernel
        self.name = name
        self.jar = jar
        self.dir = Path(self("dir"))

    def __call__(self, *arguments: str | int, timeout: float = 120) -> str:
        return run(*self.command(*arguments), timeout=timeout)

    def command(self, *arguments: str | int) -> list[str]:
        return ["env", f"LAB={self.name}", f"LAB_KERNEL={self.kernel}", str(LAB), *map(str, arguments)]

    def home(self, node: int) -> Path:
        return self.dir / f"n{node}"

    def jar_on(self, node: int) -> Path:
        return self.home(node) / "tmp/engine.jar"

    def up(self) -> None:
        self("up", len(NODES), len(MANAGERS), timeout=1800)
        on_each_node(self._equip)

    def _equip(self, node: int) -> None:
        self.jar_on(node).write_bytes(self.jar.read_bytes())
        self.shell(node, f"mkdir {STATE_DIR} && mount -t tmpfs -o size=256k,mode=700 tmpfs {STATE_DIR}")
        # For `nodes` and `manager_host`. Only the lab's switch leads to this address.
        (self.home(node) / "etc/args").write_text(f"--host {tcp_host(node)} --tls=false\n")
        self("restart", node)

    def shell(self, node: int, script: str) -> str:
        return run(self.home(node) / "sh", "-ec", script)

    def docker(self, node: int, *arguments: str) -> str:
        return self("docker", node, *arguments)

    def connect(self, node: int) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(10)
        try:
            connection.connect(str(self.home(node) / "docker.sock"))
        except OSError as error:
            connection.close()
            raise LabError(f"n{node}: {error}") from error
        return connection

    def api(self, node: int, path: str, post: Any = None) -> Any:
        method, body = ("GET", None) if post is None else ("POST", json.dumps(post))
        with closing(http.client.HTTPConnection("localhost")) as connection:
            connection.sock = self.connect(node)
            try:
                connection.request(method, path, body, {"Content-Type": "application/json"})
                response = connection.getresponse()
                text = response.read().decode()
            except (OSError, http.client.HTTPException) as error:
                raise LabError(f"n{node}: {method} {path}: {error!r}") from error
        if response.status >= 400:
            raise LabError(f"n{node}: {method} {path}: {text.strip()}")
        return json.loads(text) if text else None

    def leader(self) -> int:
        for manager in MANAGERS:
            with suppress(LabError):
                for node in self.api(manager, "/nodes"):
                    if node.get("ManagerStatus", {}).get("Leader"):
                        return int(node["Description"]["Hostname"].removeprefix("n"))
        raise LabError("the swarm has no leader")

    def signal(self, node: int, program: str, name: str) -> bool:
        """Whether the program ran. A node sees only its own processes."""
        return bool(self.shell(node, f"for pid in $(pgrep -x {program}); do ! kill -{name} $pid || echo $pid; done"))

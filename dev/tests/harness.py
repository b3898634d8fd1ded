"""A lab and ansible-playbook, as the tests drive them."""

import json
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
COLLECTION = PROJECT / "ansible_collections/swarmwright/docker"
CACHE = Path(os.environ.get("SWARMWRIGHT_CACHE", "/var/cache/swarmwright"))


def run(*command, env=None, check=True, timeout=600, stdin="", cwd=None):
    finished = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=timeout,
        cwd=cwd,
        check=False,
    )
    assert not check or finished.returncode == 0, f"{command}\n{finished.stdout}\n{finished.stderr}"
    return finished


JAR = Path(run(PROJECT / "dev/jar").stdout.strip())


def examples(page, language="yaml"):
    """The code blocks of a page of the manual."""
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)


def require(condition, reason):
    """Skips for want of something, except in CI, which must have everything."""
    if not condition:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


class Lab:
    """Keyword arguments become the lab's variables: java="no" is LAB_JAVA=no."""

    def __init__(self, name, **settings):
        self.env = {"LAB": name, **{f"LAB_{key.upper()}": value for key, value in settings.items()}}
        if "docker" in settings:  # A test that names a version must get it.
            self.env.setdefault("LAB_DOCKERD", "")
        self.dir = Path(self("dir"))
        self.inventory = self.dir / "inventory.yml"
        self.ssh_inventory = self.dir / "inventory-ssh.yml"

    def __call__(self, *arguments, **options):
        return run(PROJECT / "dev/lab/lab", *arguments, env=self.env, **options).stdout.strip()

    @property
    def image(self):
        return self("image")

    def docker(self, node, *arguments, **options):
        return self("docker", node, *arguments, **options)

    def inspect(self, node, kind, name):
        return json.loads(self.docker(node, kind, "inspect", name))[0]

    def shell(self, node, script, **options):
        return self("shell", node, "sh", "-ec", script, **options)

    def play(self, playbook, *arguments, inventory=None, **options):
        return play(playbook, "--inventory", inventory or self.inventory, *arguments, **options)

    @contextmanager
    def playing(self, playbook: Path, variables: dict[str, object]) -> Iterator["subprocess.Popen[str]"]:
        """A playbook in a process group of its own, whose output can be read while it runs."""
        command = ["ansible-playbook", str(playbook), f"--inventory={self.inventory}", "-e", json.dumps(variables)]
        settings = {"ANSIBLE_COLLECTIONS_PATH": str(PROJECT), "SWARMWRIGHT_ENGINE_JAR": str(JAR)}
        with subprocess.Popen(
            ["timeout", "--signal=KILL", "300", *command],
            env={**os.environ, **settings, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                os.killpg(process.pid, signal.SIGKILL)

    def die_while_moving_ingress(self, subnet: str) -> None:
        """Kills an engine on node 1 once it has stopped the services."""
        args = {"docker_host": f"unix://{self.dir}/n1/docker.sock", "subnet": subnet, "strategy": "stop"}
        with subprocess.Popen(
            [PROJECT / "dev/lab/lab", "exec", "1", "java", "-jar", JAR],
            env={**os.environ, **self.env},
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as engine:
            assert engine.stdin and engine.stderr
            engine.stdin.write(json.dumps({"module": "swarm_ingress", "args": args}))
            engine.stdin.close()
            assert any("] Remove " in line for line in engine.stderr)
            engine.kill()

    def task(self, module, args=None, *arguments, host="n1", keywords=None, **options):
        """The result of one of the collection's modules on one node, failed or not."""
        task = {"name": "task", f"swarmwright.docker.{module}": args or {}, **(keywords or {})}
        return self.play([task], *arguments, hosts=host, check=False, **options).result("task", host)


@dataclass
class Played:
    status: int
    output: str
    records: list

    def results(self, task):
        return {record["host"]: record["result"] for record in self.records if record["task"] == task}

    def result(self, task, host="n1"):
        assert host in self.results(task), self.output
        return self.results(task)[host]

    @property
    def changed(self):
        return any(record["result"].get("changed") for record in self.records)


def play(playbook, *arguments, hosts="swarm", variables=None, env=None, ansible=None, check=True):
    """Runs a playbook, given by name or path, or a list of tasks. `ansible` is another Ansible's bin directory."""
    with tempfile.TemporaryDirectory() as work:
        if isinstance(playbook, list):
            path = Path(work, "playbook.yml")
            path.write_text(json.dumps([{"hosts": hosts, "gather_facts": False, "tasks": playbook}]))
            playbook = path
        record = Path(work, "record")
        record.touch()
        settings = {
            "ANSIBLE_COLLECTIONS_PATH": PROJECT,
            "ANSIBLE_CALLBACK_PLUGINS": PROJECT / "dev/tests/callback_plugins",
            "ANSIBLE_FORCE_COLOR": "false",
            "RECORD_FILE": record,
            "SWARMWRIGHT_ENGINE_JAR": JAR,
            **(env or {}),
        }
        program = Path(ansible, "ansible-playbook") if ansible else "ansible-playbook"
        extra = ["--extra-vars", json.dumps(variables or {})]
        finished = run(program, playbook, *extra, *arguments, env=settings, check=check, cwd=work)
        records = [json.loads(line) for line in record.read_text().splitlines()]
    return Played(finished.returncode, finished.stdout + finished.stderr, records)

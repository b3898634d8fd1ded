"""One run of a request, by the jar inside a node or by ansible-playbook, and what it said."""

import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from soak_lab import PROJECT, Lab, on_each_node
from soak_operations import Module, Role

DEADLINE = 900
SUCCESS, NO_RESULT, HUNG = "success", "no_result", "hung"


@dataclass(frozen=True)
class Result:
    outcome: str  # An error code, or one of the three above.
    changed: bool | None = None  # None if the run does not say.
    refused: bool = False
    message: str = ""


def kill_engines(lab: Lab) -> bool:
    return any(on_each_node(lambda node: lab.signal(node, "java", "KILL")))


class Run:
    """Starts at once, and keeps its files in a new folder."""

    def __init__(self, lab: Lab, node: int, request: Module | Role, folder: Path) -> None:
        self._lab, self._request, self._folder = lab, request, folder
        folder.mkdir()
        command = self._engine(node, request) if isinstance(request, Module) else self._playbook(node, request)
        with (
            (folder / "request.json").open() as stdin,
            (folder / "stdout").open("w") as stdout,
            (folder / "stderr").open("w") as stderr,
        ):
            self._process = subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder, start_new_session=True
            )

    def _write(self, name: str, value: Any) -> str:
        (self._folder / name).write_text(json.dumps(value, indent=2))
        return str(self._folder / name)

    def _engine(self, node: int, request: Module) -> list[str]:
        self._write("request.json", {"module": request.name, "args": request.args})
        jar = str(self._lab.jar_on(node))
        return self._lab.command("shell", node, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", jar)

    def _playbook(self, node: int, request: Role) -> list[str]:
        (self._folder / "tasks.jsonl").touch()
        return [
            "env",
            f"ANSIBLE_COLLECTIONS_PATH={PROJECT}",
            f"ANSIBLE_CALLBACK_PLUGINS={PROJECT}/dev/tests/callback_plugins",
            f"RECORD_FILE={self._folder}/tasks.jsonl",
            f"SWARMWRIGHT_ENGINE_JAR={self._lab.jar}",
            "ansible-playbook",
            f"--inventory={self._lab.dir}/inventory.yml",
            "--inventory=" + self._write("node.json", {"all": {"hosts": {f"n{node}": request.node_variables}}}),
            "--extra-vars=@" + self._write("request.json", request.variables),
            f"swarmwright.docker.{request.playbook}",
        ]

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def end(self) -> None:
        if not self.has_ended():
            os.killpg(self._process.pid, signal.SIGKILL)
            kill_engines(self._lab)
            self._process.wait(30)

    def result(self, seconds: int = DEADLINE) -> Result:
        try:
            status = self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return Result(HUNG, message=f"still running after {seconds} s")
        finally:
            self.end()
        return self._engine_result(status) if isinstance(self._request, Module) else self._role_result(status)

    def _engine_result(self, status: int) -> Result:
        try:
            said = json.loads((self._folder / "stdout").read_text())
        except ValueError:
            return Result(NO_RESULT, message=f"exit status {status}")
        outcome = said["code"] if said.get("failed") else SUCCESS
        return Result(outcome, said.get("changed"), bool(said.get("obstacles")), said.get("msg", ""))

    def _role_result(self, status: int) -> Result:
        tasks = [json.loads(line)["result"] for line in (self._folder / "tasks.jsonl").read_text().splitlines()]
        changed = any(task.get("changed") for task in tasks)
        if status == 0:
            return Result(SUCCESS, changed)
        failures = [task for task in tasks if task["failed"]]
        if not failures:
            return Result(NO_RESULT, message=f"exit status {status}")
        # What a rescue reports comes last. A task that lost its engine cannot say what it changed.
        last = ([task for task in failures if "code" in task] or failures)[-1]
        refused = bool(last.get("obstacles")) and not any(task.get("code") == "engine_died" for task in tasks)
        return Result(last.get("code", "failed"), changed if refused else None, refused, str(last.get("msg", "")))

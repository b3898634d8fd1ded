# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lets one task work on any host, in a child process for each errand.

The child has Ansible run the task again for that host. So the host's variables, connection, `become` and `environment`
are what they would be in a task of its own. This is the only file that relies on how Ansible starts a task.
"""

from __future__ import annotations

import contextlib
import inspect
import json
import multiprocessing
import os
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn

from ansible.executor.process import worker
from ansible.executor.task_executor import TaskExecutor
from ansible.playbook.task import Task

Result = dict[str, Any]
Send = Callable[[Result], None]
Job = Callable[[Any, Send], Result]
"""Takes the host's own action, and a way to send news before its result."""

in_hand: Callable[[Any], None] | None = None
"""In a child, what the action is to do in place of its usual work."""


class Errands:
    def __init__(self, task: Task, variables: dict[str, Any]) -> None:
        self._task = task
        self._play_hosts = {
            "_hosts": variables["ansible_play_batch"],
            "_hosts_all": variables["ansible_play_hosts_all"],
        }
        self._open: dict[Connection, tuple[Send, Send]] = {}
        self._children: list[int] = []

    def start(self, host: str, option: str | None, job: Job, on_news: Send, on_end: Send) -> Connection:
        """Of the task's own options, the job gets only `option`: the others would be templated for nothing."""
        ours, theirs = multiprocessing.Pipe(duplex=False)
        child = os.fork()
        if not child:
            for inherited in [ours, *self._open]:
                inherited.close()
            self._serve(host, option, job, theirs)
        theirs.close()
        self._children.append(child)
        self._open[ours] = (on_news, on_end)
        return ours

    def drop(self, errand: Connection) -> None:
        """The child is not killed, since it may hold one of Ansible's locks. It ends when it next sends."""
        self._open.pop(errand, None)
        errand.close()

    def attend(self, seconds: float) -> None:
        """Passes on what the children send within this time."""
        for errand in self._ready(seconds):
            on_news, on_end = self._open[errand]
            try:
                is_end, content = json.loads(errand.recv_bytes())
            except (EOFError, OSError):
                is_end, content = True, {"failed": True, "msg": "Its process on the controller died."}
            if is_end:
                self.drop(errand)
            (on_end if is_end else on_news)(content)
        self._children = [child for child in self._children if not os.waitpid(child, os.WNOHANG)[0]]

    def _ready(self, seconds: float) -> Iterator[Connection]:
        ready = wait(list(self._open), seconds)
        return (errand for errand in list(self._open) if errand in ready and errand in self._open)

    def _serve(self, host: str, option: str | None, job: Job, pipe: Connection) -> NoReturn:
        global in_hand

        def send(content: Result, is_end: bool = False) -> None:
            pipe.send_bytes(json.dumps([is_end, content], default=str).encode())

        results: list[Result] = []

        def work(action: Any) -> None:
            results.append(job(action, send))

        in_hand = work
        try:
            try:
                ending = self._executor(host, option).run().get("msg") or "Ansible did not run its task."
            except Exception as error:
                ending = error
            with contextlib.suppress(OSError):
                send(results[0] if results else {"failed": True, "msg": str(ending)}, is_end=True)
        finally:
            os._exit(0)

    def _executor(self, name: str, option: str | None) -> TaskExecutor:
        process, own = worker.current_worker, self._task
        manager = process._variable_manager
        untemplated = own.get_ds()[own.action]
        task = Task.load(
            {own.action: {option: untemplated[option]} if option else {}},
            block=own._parent,
            role=own._role,
            variable_manager=manager,
            loader=process._loader,
        )
        host = manager._inventory.get_host(name)
        offered = {
            "host": host,
            "task": task,
            "job_vars": manager.get_vars(play=own.get_play(), host=host, task=task, **self._play_hosts),
            "play_context": process._play_context,
            "new_stdin": getattr(process, "_new_stdin", None),  # Until ansible-core 2.18.
            "loader": process._loader,
            "shared_loader_obj": process._shared_loader_obj,
            "final_q": process._final_q,
            "variable_manager": manager,
        }
        return TaskExecutor(**{key: offered[key] for key in inspect.signature(TaskExecutor).parameters})

# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs the role swarm_network on all of a play's hosts from one task: once to plan, and once to apply."""

from __future__ import annotations

import glob
import json
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.utils.unsafe_proxy import wrap_var

from ..module_utils.options import spec_of, spellings
from ..plugin_utils import errands, notice
from ..plugin_utils.commentary import Commentary
from ..plugin_utils.errands import Errands, Result
from ..plugin_utils.switchboard import Call, Switchboard
from .engine import ActionModule as EngineAction

ANSIBLES_OWN = {"invocation", "exception", "deprecations"}
INTERNAL = {"handover", "next", "progress", "warnings"}
BULKY = {"plan", "saved_plan", "way_back", "overview", "diff", "nodes", "answered", "planned", "to_save", "hooks"}
"""Ansible prints all of a failure's result, and these would bury its message."""
OF_EVERY_CALL = spellings(spec_of("swarm_converge"))
"""A host's other options are about its bridge, and go only to its survey."""
HOOKS = ("before_node", "after_node")
CONFIRMATION = "swarm_network_passed"
"""The fact that a host gets once the operator's tasks have passed there."""
LEAST_PATIENCE_SECONDS = 90
"""A leader that cannot be reached has stopped by then."""


class ActionModule(EngineAction):
    _supports_async = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> Result:
        self._variables = task_vars or {}
        if errands.in_hand:
            errands.in_hand(self)
            return {}
        args = self._task.args
        self._common = {"run_key": secrets.token_hex(20)}
        self._commentary = Commentary(is_hidden=bool(self._task.no_log))
        self._board = Switchboard(
            Errands(self._task, self._variables),
            self._commentary,
            forks=min(self._variables["ansible_forks"], self._task.throttle or 1 << 30),
            patience=max(LEAST_PATIENCE_SECONDS, _seconds(args["each_host"].get("wait_timeout"))),
            common=self._common,
        )
        outcome = self._apply(Path(args["planned"])) if "planned" in args else self._plan()
        notice.drop()
        if outcome.get("failed"):
            outcome = {key: value for key, value in outcome.items() if key not in BULKY and value != []}
        # What comes from a node must never be taken for a template.
        return dict(wrap_var({key: value for key, value in outcome.items() if key not in INTERNAL}))

    def _plan(self) -> Result:
        goal = self._goal()
        batch = [str(host) for host in self._variables["ansible_play_batch"]]
        surveys = [Call(host, self._common, is_survey=True) for host in batch]
        self._commentary.say("Survey each node")
        self._board.make(surveys)
        results = [call.result or {} for call in surveys]
        self._commentary.warn(warning for result in results for warning in result.get("warnings", []))
        stand_ins = _stand_ins(self._variables["groups"], self._task.args["group"], batch)
        managers = [host for result in results for host in result.get("next", [])] or [*stand_ins, surveys[0].host]

        self._commentary.say("Make the plan")
        planned = self._ask_in_turn(managers, goal, [call.answer() for call in surveys], stand_ins)
        planned["changed"] = self._board.changed
        if file := planned.get("to_save"):
            file.update({key: _on_controller(file[key]) for key in ("path", "page") if file[key]})
        self._commentary.table(planned.get("overview", []))
        if not planned.get("next") and not planned.get("failed"):
            steps = enumerate(planned.get("plan", []), 1)
            self._commentary.table(f"{number:3}. {step['step']}" for number, step in steps)
        # Ansible removes this folder when the playbook ends.
        with tempfile.NamedTemporaryFile("w", dir=constants.DEFAULT_LOCAL_TMP, suffix=".json", delete=False) as kept:
            json.dump(planned, kept)
        return {**_with_diff(planned, planned["changed"]), "planned": kept.name}

    def _goal(self) -> Result:
        goal: Result = self._task.args["goal"]
        role = dict(goal.get("role", {}))
        role |= {name: self._task_file(name, role[name]) for name in HOOKS if role.get(name)}
        if last := _newest(role.get("way_back", "")):
            role["last_way_back"] = last.read_text("utf-8", "replace")
        goal = {**goal, "role": role}
        if not goal["plan_file"]:
            return goal
        # Ansible's loader also reads a file that ansible-vault has encrypted.
        saved = Path(self._loader.get_real_file(_on_controller(goal["plan_file"])))
        try:
            return {**goal, "renumber": {**goal["renumber"], "apply_plan": saved.read_text("utf-8", "replace")}}
        finally:
            self._loader.cleanup_tmp_file(str(saved))

    def _task_file(self, hook: str, typed: str) -> str:
        """Found and parsed now, because Ansible would do so only after a node has been changed."""
        beside_playbook = os.path.join(self._variables["playbook_dir"], os.path.expanduser(typed))
        file = beside_playbook if os.path.isfile(beside_playbook) else _on_controller(typed)
        tasks = self._loader.load_from_file(file, cache="none") if os.path.isfile(file) else None
        if not isinstance(tasks, list) or any(not isinstance(task, dict) or "hosts" in task for task in tasks):
            raise AnsibleError(f"swarm_network_{hook} must name a file with a list of tasks, and {file} is none.")
        return file

    def _apply(self, kept: Path) -> Result:
        planned = outcome = json.loads(kept.read_text())
        kept.unlink()
        self._board.changed = planned.pop("was_changed", False)
        way_back = planned.get("to_save", {}).get("path", "")
        pause, hostvars = planned.pop("pause", None), self._variables.get("hostvars", {})
        failed = [host for host in planned.pop("paused_for", []) if hostvars[host].get(CONFIRMATION) != pause]
        while outcome.get("next"):
            args = {"handover": outcome["handover"], "way_back": way_back, "hook_failed_on": failed}
            outcome = self._ask_in_turn(outcome["next"], args, [], [])
            if "paused_for" in outcome:
                return self._pause(planned, outcome, kept)
        self._commentary.table(outcome.get("summary", []))
        if "next" not in outcome and way_back and self._board.changed:
            outcome["msg"] += f" To go back, run the playbook with swarm_network_apply_plan set to {way_back}."
        changed = planned["changed"] or self._board.changed
        known = outcome if outcome.get("failed") else {**planned, **outcome}
        return _with_diff({**known, "changed": changed}, self._board.changed)

    def _pause(self, planned: Result, outcome: Result, kept: Path) -> Result:
        """Keeps the run for the task that follows the operator's own."""
        pause = f"pause-{secrets.token_hex(8)}"
        run = {key: outcome[key] for key in ("next", "handover", "paused_for")}
        kept.write_text(json.dumps({**planned, **run, "pause": pause, "was_changed": self._board.changed}))
        return {"changed": self._board.changed, "planned": str(kept), "pause": pause}

    def _ask_in_turn(self, managers: list[str], args: Result, answers: list[Result], outsiders: list[str]) -> Result:
        """The result of the first manager that has a `next`. Each is told what became of those before it."""
        for host in managers:
            call = Call(host, {**self._common, **args, "answers": answers})
            self._board.make([call], leads="handover" in args)
            result = call.result or {}
            self._commentary.warn(result.get("warnings", []))
            if "next" in result:
                return result
            if host not in outsiders:
                answers = [*answers, call.answer()]
        why = " ".join(dict.fromkeys(answer["msg"] for answer in answers if answer["msg"]))
        ending = "No manager could go on, or say how the swarm stands. Run this again once one answers."
        ending += " The playbook swarmwright.docker.status shows what is left, and abort puts it back."
        return {"failed": True, "code": result.get("code", "hosts_missing"), "msg": f"{why} {ending}"}

    def run_engine(self, call: Call, facts: Result) -> Result:
        """In the errand of the call's host."""
        # The others come from the play's module_defaults for the collection's group.
        args = dict(self._task.args)
        own = dict(args.pop("each_host"))
        of_bridge = {name: own.pop(name) for name in list(own) if name not in OF_EVERY_CALL}
        args |= {"survey": of_bridge} if call.is_survey else {"mailbox": call.mailbox.path}
        args |= {**own, **call.args, "host": call.host}
        variables = {**self._variables, "ansible_facts": {**self._variables.get("ansible_facts", {}), **facts}}
        try:
            present = {name: value for name, value in args.items() if value is not None}
            result = self.run_module("swarmwright.docker.swarm_converge", present, variables)
        except AnsibleError as error:
            # A host that cannot be reached stays in the play: the engine decides what that means.
            return {"failed": True, "msg": str(error)}
        # From ansible-core 2.19, a module's warning is an object.
        result["warnings"] = [each if isinstance(each, str) else each.event.msg for each in result.get("warnings", [])]
        return {key: value for key, value in result.items() if key not in ANSIBLES_OWN}


def _stand_ins(groups: dict[str, list[str]], group: str, batch: list[str]) -> list[str]:
    """Whom to ask if the play has no manager: the hosts that --limit or serial leaves out."""
    return [str(host) for host in groups.get("swarm_managers") or groups.get(group, []) if host not in batch]


def _on_controller(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))


def _newest(pattern: str) -> Path | None:
    """The file that was last written under this name, whatever its {time}."""
    files = glob.glob(glob.escape(_on_controller(pattern)).replace("{time}", "*")) if pattern else []
    return max(filter(Path.is_file, map(Path, files)), key=os.path.getmtime, default=None)


def _with_diff(outcome: Result, is_shown: bool) -> Result:
    return {key: value for key, value in outcome.items() if key != "diff" or is_shown}


def _seconds(typed: object) -> float:
    """The engine refuses what is not a number, in better words."""
    return float(str(typed)) if str(typed).isdigit() else 0

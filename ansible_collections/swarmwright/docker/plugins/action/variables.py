# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds what Ansible's own check of a role's variables lets pass: a mistyped name, and text in place of a mapping."""

from __future__ import annotations

import difflib
import re
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase

ROLES = Path(__file__).parents[2] / "roles"
LIKENESS = 0.88


class ActionModule(ActionBase):
    _supports_check_mode = True
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        variables = task_vars or {}
        misshapen = [name for name, value in self._task.args.items() if value and isinstance(value, str)]
        if misshapen:
            return {
                "failed": True,
                "msg": f"{' and '.join(misshapen)} must be a mapping of options, such as {{subnet: 10.40.0.0/22}}. "
                "On the command line, give all the variables as JSON or in a file. Nothing was changed.",
            }
        names = set(variables).union(*(variables["hostvars"][host] for host in variables["ansible_play_batch"]))
        return {"changed": False, "warnings": _misspellings(names)}


def _misspellings(names: set[str]) -> list[str]:
    """A name that is like none of ours may well be the user's own."""
    ours = {name for file in ROLES.rglob("*.yml") for name in re.findall(r"swarm_\w+", file.read_text())}
    strangers = sorted(name for name in names - ours if name.lower().startswith("sw"))
    defaults = "".join(file.read_text() for file in ROLES.glob("*/defaults/main.yml"))
    public = re.findall(r"^swarm_\w+", defaults, re.MULTILINE)
    return [
        f"The variable {name} has no effect. Did you mean {likely}?"
        for name in strangers
        for likely in difflib.get_close_matches(name.lower(), public, n=1, cutoff=LIKENESS)
    ]

# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds what Ansible's own check of a role's variables lets pass: an unknown name, and text in place of a mapping."""

from __future__ import annotations

import difflib
import re
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils.options import spellings
from ..module_utils.specs import COMMON, MODULES

ROLES = Path(__file__).parents[2] / "roles"
LIKENESS = 0.88
PREFIX = "swarm_network_"
MAPPINGS = {"ingress": MODULES["swarm_ingress"], "gwbridge": MODULES["swarm_gwbridge"], "connection": COMMON}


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
        return {"changed": False, "warnings": _strangers(names)}


def _strangers(names: set[str]) -> list[str]:
    """A name without the prefix, and like none of ours, may well be the user's own."""
    ours = {name for file in ROLES.rglob("*.yml") for name in re.findall(r"swarm_\w+", file.read_text())}
    defaults = "".join(file.read_text() for file in ROLES.glob("*/defaults/main.yml"))
    public = re.findall(r"^swarm_\w+", defaults, re.MULTILINE)
    hints = {name: _hint(name.lower(), public) for name in sorted(names - ours) if name.lower().startswith("sw")}
    return [
        f"The variable {name} has no effect. {hint or 'The role swarm_network has none of that name.'}"
        for name, hint in hints.items()
        if hint or name.lower().startswith(PREFIX)
    ]


def _hint(name: str, public: list[str]) -> str:
    short = name.removeprefix(PREFIX) if name.startswith(PREFIX) else ""
    places = [
        f"{PREFIX}{mapping}: {{{option}: ...}}"
        for mapping, options in MAPPINGS.items()
        if (option := short.removeprefix(f"{mapping}_")) in spellings(options)
    ]
    if places:
        return f"It is an option, which goes in {' or '.join(places)}."
    return "".join(f"Did you mean {each}?" for each in difflib.get_close_matches(name, public, n=1, cutoff=LIKENESS))

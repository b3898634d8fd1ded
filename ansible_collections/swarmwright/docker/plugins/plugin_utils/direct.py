# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Does on the controller what a module does on a node, so that a task need not pack and start one."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.parameters import remove_values

from ..module_utils.engine import read_result
from ..module_utils.launcher import STARTED
from ..module_utils.options import Spec, canonical, spec_of, tidy


@dataclass(frozen=True)
class DirectCall:
    module: str
    args: dict[str, Any]
    secrets: set[str]

    def result(self, status: int, stdout: str, stderr: str) -> dict[str, Any] | None:
        """None if the engine did not start."""
        _greeting, started, output = stdout.partition(STARTED)
        if not started:
            return None
        # A shell reports a signal as a status above 128.
        ending = 128 - status if 128 < status < 255 else status
        result = read_result(ending, output, stderr, with_progress=self.args["debug"])
        if not result.get("warnings"):
            result.pop("warnings", None)
        result["invocation"] = {"module_args": self.args}
        return dict(remove_values(result, self.secrets)) if self.secrets else result


def prepare(action: str, given: dict[str, Any]) -> DirectCall | None:
    """None for anything out of the ordinary, such as a wrong option, which the module then handles as always."""
    module = action.rpartition(".")[2]
    try:
        spec = spec_of(module)
        # Ansible alone can write such values as dates and vaulted text.
        plain = json.loads(json.dumps(given))
    except (KeyError, TypeError, ValueError):
        return None
    checked = ArgumentSpecValidator({name: _for_controller(option) for name, option in spec.items()}).validate(
        tidy(plain, spec, [])
    )
    args = canonical(checked.validated_parameters, spec)
    if checked.error_messages or checked._warnings or _needs_expansion(args, spec):
        return None
    return DirectCall(module, args, checked._no_log_values)


def _for_controller(option: dict[str, Any]) -> dict[str, Any]:
    """The environment and the paths are the node's. The engine reads the same variables, with the same defaults."""
    left_out = {"fallback", "default"} if "fallback" in option else set()
    kept = {key: value for key, value in option.items() if key not in left_out}
    return {**kept, "type": "str"} if option["type"] == "path" else kept


def _needs_expansion(args: dict[str, Any], spec: Spec) -> bool:
    paths = [value for name, value in args.items() if spec[name]["type"] == "path"]
    return any("$" in path or "~" in path for path in paths)

# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The engine's options as Ansible's argument specs, and the reading of options as people type them."""

from __future__ import annotations

import difflib
import os
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleFallbackNotFound, AnsibleModule

from .specs import COMMON, MODULES

Spec = Dict[str, Dict[str, Any]]

REMOVED = ("stage", "run_id", "node_reports", "ingress_id")
INSTEAD = "Use one task that reaches the other daemons through nodes or manager_host, or the role swarm_network."


def _environment(name: str) -> str:
    """Docker's tools take an empty variable for an unset one."""
    if not os.environ.get(name):
        raise AnsibleFallbackNotFound
    return os.environ[name]


def spec_of(module: str) -> Spec:
    """Raises KeyError for a module that the engine lacks."""
    spec = {name: dict(option) for name, option in {**COMMON, **MODULES[module]}.items()}
    for option in spec.values():
        if "env" in option:
            option["fallback"] = (_environment, [option.pop("env")])
    return spec


def spellings(spec: Spec) -> Spec:
    """Each option under its name, and under each of its aliases."""
    return {name: option for key, option in spec.items() for name in [key, *option.get("aliases", [])]}


class LenientModule(AnsibleModule):
    """Takes null for unset and a choice in any case or spacing, and guesses what a misspelt option meant."""

    params: dict[str, Any]

    def __init__(self, spec: Spec) -> None:
        self._guesses: list[str] = []
        super().__init__(argument_spec=spec, supports_check_mode=True)

    def _load_params(self) -> None:
        super()._load_params()
        self.params = tidy(self.params, self.argument_spec, self._guesses)

    def fail_json(self, msg: str, **result: Any) -> Any:
        if self._guesses:
            msg = " ".join([*self._guesses, msg])
        super().fail_json(msg=msg, **{"code": "invalid_option", **result})


def tidy(given: dict[str, Any], spec: Spec, guesses: list[str]) -> dict[str, Any]:
    """The options as Ansible's validation wants them. A guess is added for each unknown name that has one."""
    known = spellings(spec)
    clean = {}
    for name, value in given.items():
        if name in REMOVED:
            clean[name] = value
            guesses.append(f"The option '{name}' was removed in 0.3.0. {INSTEAD}")
        elif name not in known:
            clean[name] = value
            for guess in difflib.get_close_matches(name, known, n=1) if name[:1] != "_" else []:
                guesses.append(f"Unknown option '{name}': did you mean '{guess}'?")
        elif value is not None:
            clean[name] = _tidy_value(value, known[name], guesses)
    return clean


def _tidy_value(value: Any, option: dict[str, Any], guesses: list[str]) -> Any:
    if option.get("type") == "list":
        if isinstance(value, str) and "options" not in option:
            value = [item.strip() for item in value.split(",") if item.strip()]
        elif isinstance(value, dict):
            value = [value]
        if isinstance(value, list):
            return [_tidy_value(item, {**option, "type": option.get("elements")}, guesses) for item in value]
    if isinstance(value, dict) and "options" in option:
        return tidy(value, option["options"], guesses)
    return value.strip().lower() if isinstance(value, str) and "choices" in option else value


def canonical(params: dict[str, Any], spec: Spec) -> dict[str, Any]:
    """The validated options without aliases or unset values, at every depth."""
    args = {}
    for name, option in spec.items():
        value = params.get(name)
        if value is None:
            continue
        if "options" not in option:
            args[name] = value
        elif isinstance(value, list):
            args[name] = [canonical(item, option["options"]) for item in value]
        else:
            args[name] = canonical(value, option["options"])
    return args

"""The files that Ansible needs, derived from where things are declared. `dev/generate` writes them."""

import json
import re
from pathlib import Path
from typing import Any

import yaml
from harness import COLLECTION, JAR, run

LICENCE = "# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)"
VARIABLE = re.compile(r"^# \(([\w ]+?)(, secret)?\) (.*\n(?:# .*\n)*)(\w+): ?(.*)$", re.MULTILINE)
"""In a role's defaults: a comment that begins with the type, such as `# (list of str) `, and then the variable."""


def files() -> dict[Path, str]:
    modules = json.loads(run("java", "-jar", JAR, "--describe").stdout)
    return {
        COLLECTION / "plugins/module_utils/specs.py": _specs(modules),
        COLLECTION / "meta/runtime.yml": _runtime(list(modules)),
        **{role / "meta/argument_specs.yml": _argument_specs(role) for role in COLLECTION.glob("roles/*")},
    }


def _specs(modules: dict[str, dict[str, Any]]) -> str:
    first, *others = modules.values()
    common = {name: option for name, option in first.items() if all(each.get(name) == option for each in others)}
    own = {module: {name: spec[name] for name in spec if name not in common} for module, spec in modules.items()}
    source = f'''{LICENCE}
"""The options that the engine declares. dev/generate writes this file."""

from __future__ import annotations

from typing import Any

COMMON: dict[str, dict[str, Any]] = {_literal(common)}

MODULES: dict[str, dict[str, dict[str, Any]]] = {_literal(own)}
'''
    return str(run("ruff", "format", "--line-length=120", "-", stdin=source).stdout)


def _literal(value: dict[str, Any]) -> str:
    """Sorted, so that the file changes only when an option does."""
    return repr(json.loads(json.dumps(value, sort_keys=True)))


def _runtime(modules: list[str]) -> str:
    old = yaml.safe_load((COLLECTION / "meta/runtime.yml").read_text())
    routes = {name: {"action_plugin": "swarmwright.docker.engine"} for name in modules}
    routes |= {name: route for name, route in old["plugin_routing"]["modules"].items() if "tombstone" in route}
    new = {"action_groups": {"docker": ["dispatch", *modules]}, "plugin_routing": {"modules": routes}}
    return _yaml("lists the engine's modules here, and keeps the tombstones", {**old, **new})


def _argument_specs(role: Path) -> str:
    """A default goes into the description: as a `default`, it would have Ansible refuse a variable left blank."""
    defaults = (role / "defaults/main.yml").read_text()
    options = {}
    for kind, secret, comment, name, default in VARIABLE.findall(defaults):
        sentences = [" ".join(comment.replace("\n# ", " ").split())]
        if default not in ("", "[]", "{}"):
            sources = re.findall(r"swarm_\w+", default) or [default]
            sentences.append(f"The default is {' with '.join(f'C({source})' for source in sources)}.")
        options[name] = {
            **dict(zip(("type", "elements"), kind.split(" of "), strict=False)),
            **({"no_log": True} if secret else {}),
            "description": " ".join(sentences),
        }
    assert list(options) == list(yaml.safe_load(defaults)), f"Each default of {role.name} needs its comment."
    summary = yaml.safe_load((role / "meta/main.yml").read_text())["galaxy_info"]["description"]
    main = {"short_description": summary, "options": options}
    return _yaml("writes this file, from defaults/main.yml", {"argument_specs": {"main": main}})


class _Indented(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _yaml(origin: str, content: dict[str, Any]) -> str:
    return f"---\n# dev/generate {origin}.\n" + yaml.dump(content, Dumper=_Indented, sort_keys=False, width=110)

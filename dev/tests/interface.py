"""What users rely on, as one flat table. At a release, `python dev/tests/interface.py` records it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from harness import COLLECTION, JAR, PROJECT, run

RECORD = Path(__file__).with_name("released-interface.json")
Interface = dict[str, dict[str, Any]]
Entries = Iterator[tuple[str, dict[str, Any]]]


def current() -> Interface:
    described = json.loads(run("java", "-jar", JAR, "--describe").stdout)
    names = [f"swarmwright.docker.{path.stem}" for path in COLLECTION.glob("plugins/modules/[!_]*.py")]
    pages = json.loads(run("ansible-doc", "--json", *names, env={"ANSIBLE_COLLECTIONS_PATH": PROJECT}).stdout)
    found: Interface = {f"code {code}": {} for code in _codes()}
    for module, options in described.items():
        found[f"module {module}"] = {}
        found.update(_options(f"option {module}", options))
    for name, page in pages.items():
        found.update(_returns(f"return {name.rpartition('.')[2]}", page["return"]))
    for role in COLLECTION.glob("roles/*"):
        defaults = yaml.safe_load((role / "defaults/main.yml").read_text())
        found.update({f"variable {role.name}.{name}": {"default": value} for name, value in defaults.items()})
    found.update({f"playbook {path.stem}": {} for path in COLLECTION.glob("playbooks/*.yml")})
    return found


def breaks(released: Interface, now: Interface) -> list[str]:
    """Each way in which something written for `released` could fail on `now`."""
    found = [f"{name} is gone" for name in released if name not in now]
    for name, entry in now.items():
        if name in released:
            found += [
                f"{name}: {key} was {released[name].get(key)!r} and is {entry.get(key)!r}"
                for key in sorted({*entry, *released[name]})
                if not _keeps(key, released[name].get(key), entry.get(key))
            ]
        elif entry.get("required"):
            parent = name.rpartition(".")[0]
            if parent in released or parent.replace("option", "module", 1) in released:
                found.append(f"{name} is new and required")
    return found


def _keeps(key: str, old: Any, new: Any) -> bool:
    if key == "aliases" or (key == "choices" and old):
        return set(old or []) <= set(new or [])
    # As text, because False == 0.
    return json.dumps(old, sort_keys=True) == json.dumps(new, sort_keys=True)


def _options(parent: str, options: dict[str, Any]) -> Entries:
    for name, option in options.items():
        yield f"{parent}.{name}", {key: value for key, value in option.items() if key != "options"}
        yield from _options(f"{parent}.{name}", option.get("options", {}))


def _returns(parent: str, keys: dict[str, Any]) -> Entries:
    for name, returned in keys.items():
        yield f"{parent}.{name}", {key: returned[key] for key in ("type", "elements") if key in returned}
        yield from _returns(f"{parent}.{name}", returned.get("contains", {}))


def _codes() -> list[str]:
    plugins = "".join(path.read_text() for path in COLLECTION.glob("plugins/*/*.py"))
    of_engine: list[str] = run("java", "-cp", JAR, Path(__file__).with_name("Codes.java")).stdout.split()
    return of_engine + re.findall(r'\bcode(?:=|": )"(\w+)"', plugins)


if __name__ == "__main__":
    lines = [f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(current().items())]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")

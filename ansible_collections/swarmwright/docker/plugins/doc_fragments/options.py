# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""For each module, a fragment with its options' types, defaults, choices and aliases, as the engine declares them.

Ansible merges it with the descriptions, option by option.
"""

from __future__ import annotations

import json
from typing import Any

import yaml

from ..module_utils.options import Spec
from ..module_utils.specs import COMMON, MODULES
from .entries import ModuleDocFragment as Entries

DOCUMENTED = ("type", "elements", "default", "choices", "aliases", "required")


def _documented(spec: Spec) -> dict[str, dict[str, Any]]:
    pages = {name: {key: option[key] for key in DOCUMENTED if key in option} for name, option in spec.items()}
    for name, option in spec.items():
        if "options" in option:
            # Ansible does not merge suboptions.
            words = yaml.safe_load(getattr(Entries, name.upper()))["options"]
            shapes = _documented(option["options"])
            pages[name]["suboptions"] = {key: {**words.get(key, {}), **shapes.get(key, {})} for key in words | shapes}
    return pages


ModuleDocFragment = type(
    "ModuleDocFragment",
    (),
    {name.upper(): json.dumps({"options": _documented({**COMMON, **spec})}) for name, spec in MODULES.items()},
)

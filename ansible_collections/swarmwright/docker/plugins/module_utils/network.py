# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The options that describe one network."""

from __future__ import annotations

from .options import Spec

NETWORK_OPTIONS: Spec = {
    "name": {"type": "str", "required": True, "aliases": ["network_name"]},
    "state": {"type": "str", "default": "present", "choices": ["present", "absent"]},
    "driver": {"type": "str"},
    "driver_options": {"type": "dict", "default": {}},
    "connected": {"type": "list", "elements": "str", "default": [], "aliases": ["containers"]},
    "appends": {"type": "bool", "default": False, "aliases": ["incremental"]},
    "force": {"type": "bool", "default": False},
    "ipam_driver": {"type": "str"},
    "ipam_driver_options": {"type": "dict"},
    "ipam_config": {
        "type": "list",
        "elements": "dict",
        "options": {
            "subnet": {"type": "str"},
            "iprange": {"type": "str"},
            "gateway": {"type": "str"},
            "aux_addresses": {"type": "dict"},
        },
    },
    "enable_ipv4": {"type": "bool"},
    "enable_ipv6": {"type": "bool"},
    "internal": {"type": "bool"},
    "ingress": {"type": "bool"},
    "attachable": {"type": "bool"},
    "scope": {"type": "str", "choices": ["local", "global", "swarm"]},
    "labels": {"type": "dict", "default": {}},
    "config_only": {"type": "bool"},
    "config_from": {"type": "str"},
    "strategy": {"type": "str", "default": "refuse", "choices": ["refuse", "stop", "rolling", "detour"]},
}

# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Options that several modules share: a network's settings, and how docker_gwbridge may be rebuilt."""

from __future__ import annotations

from ansible_collections.swarmwright.docker.plugins.module_utils.options import Spec

ACCEPT: Spec = {"accept": {"type": "list", "elements": "str", "default": []}}

SETTINGS: Spec = {
    **ACCEPT,
    "subnet": {"type": "str"},
    "gateway": {"type": "str"},
    "mtu": {"type": "int"},
    "driver_options": {"type": "dict", "default": {}},
    "remove_driver_options": {"type": "list", "elements": "str", "default": []},
    "force": {"type": "bool", "default": False},
    "reserved_subnets": {"type": "list", "elements": "str", "default": []},
    "pool": {"type": "list", "elements": "str", "default": []},
    "wait_timeout": {"type": "int", "default": 120},
}

REBUILD: Spec = {
    "restart_command": {"type": "list", "elements": "str", "default": ["systemctl", "restart", "docker"]},
    "manager_host": {"type": "str"},
    "unlock_key": {"type": "str", "no_log": True},
    "restart_containers": {"type": "bool", "default": False},
    "allow_downtime": {"type": "bool", "default": False},
    "state_dir": {"type": "path", "default": "/var/lib/swarmwright"},
}

DAEMON_CONFIG: Spec = {"daemon_config": {"type": "path", "default": "/etc/docker/daemon.json"}}

# What holds for a whole task of docker_network or docker_networks.
TASK: Spec = {
    **ACCEPT,
    **REBUILD,
    "nodes": {"type": "list", "elements": "str", "default": []},
    **{name: SETTINGS[name] for name in ("reserved_subnets", "pool", "wait_timeout")},
}

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_node_check
short_description: Report one node's own view of its networks
description:
  - Reads a node's networks, routes and links, on a manager or a worker. It changes nothing.
  - Hand the report to M(swarmwright.docker.swarm_ingress), so that a manager knows what only the node can see.
options:
  wait_for:
    description:
      - A state to wait for first.
      - V(released) means that only the ingress sandbox is attached to O(network_id).
      - V(meshed) means that the node serves O(network_id), and V(cleared) that it has no ingress network.
    type: str
    choices: [released, meshed, cleared]
  network_id:
    description: The full ID of an ingress network.
    type: str
  wait_timeout:
    description: How many seconds the wait may go without progress.
    type: int
    default: 120
version_added: 0.1.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: none
"""

EXAMPLES = r"""
- name: Read this node's networks
  swarmwright.docker.swarm_node_check:
  register: survey
"""

RETURN = r"""
report:
  description: The node's C(id), C(hostname), C(address), swarm C(state), whether it is a C(manager), and its
    C(networks), C(routes) and C(links).
  returned: success
  type: dict
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module
from ansible_collections.swarmwright.docker.plugins.module_utils.options import Spec

OPTIONS: Spec = {
    "wait_for": {"type": "str", "choices": ["released", "meshed", "cleared"]},
    "network_id": {"type": "str"},
    "wait_timeout": {"type": "int", "default": 120},
}


def main() -> None:
    run_module("swarm_node_check", OPTIONS)


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_traffic_check
short_description: Connect to published TCP ports on one node
description:
  - Connects to each port at the node's swarm address, from where the module runs. It sends no data.
  - A port answers if it takes three connections in a row. One that gives no reply at all is tried for 15 seconds.
  - Run it on the node. Only there can it tell a task from the socket with which Docker reserves the port.
  - Where the kernel has no IPVS, it warns that traffic was not checked.
options:
  ports:
    description: The published TCP ports.
    type: list
    elements: int
    required: true
  must_answer:
    description: Wait for every port to answer, and fail naming those that do not.
    type: bool
    default: false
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
- name: Prove that this node serves the shop
  swarmwright.docker.swarm_traffic_check:
    ports: [8080]
    must_answer: true
"""

RETURN = r"""
answered:
  description: The ports that answered.
  returned: success
  type: list
  elements: int
checked:
  description: False where the kernel has no IPVS.
  returned: success
  type: bool
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module
from ansible_collections.swarmwright.docker.plugins.module_utils.options import Spec

OPTIONS: Spec = {
    "ports": {"type": "list", "elements": "int", "required": True},
    "must_answer": {"type": "bool", "default": False},
    "wait_timeout": {"type": "int", "default": 120},
}


def main() -> None:
    run_module("swarm_traffic_check", OPTIONS)


if __name__ == "__main__":
    main()

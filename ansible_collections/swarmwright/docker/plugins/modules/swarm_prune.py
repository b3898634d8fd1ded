#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_prune
short_description: Remove node records and endpoints that are provably dead
description:
  - Removes, by ID, node records that have been Down for O(min_age). A duplicate hostname is no reason for removal.
  - Removes endpoints whose container is gone.
  - Removes a dead manager's record at any age if another manager now has its address.
  - Never touches a live node, a manager that still answers, or one of Docker's own endpoints.
  - Check mode lists what would be removed, and why.
version_added: 0.1.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_prune
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: full
options:
  targets:
    description: What to prune. V(nodes) needs a manager; V(endpoints) works on any daemon.
  min_age:
    description: Seconds for which a node must have been Down. A node whose record is removed has to join again.
  nodes:
    description: Other daemons whose endpoints to prune too, each in the form of O(docker_host).
  wait_timeout:
    description: Seconds that a wait may go without progress.
"""

EXAMPLES = r"""
- name: Remove the records of nodes that have been Down for an hour
  swarmwright.docker.swarm_prune:
    targets: [nodes]
    min_age: 3600

- name: List the endpoints that would go
  swarmwright.docker.swarm_prune:
    targets: [endpoints]
  check_mode: true
"""

RETURN = r"""
removed:
  description: What was removed, or in check mode would be, each with its C(kind), C(id), C(name) and C(reason).
  returned: success
  type: list
  elements: dict
kept:
  description: What looked dead but was kept, in the same form.
  returned: success
  type: list
  elements: dict
plan:
  description: Each C(step) in words.
  returned: success
  type: list
  elements: dict
obstacles:
  description: Every reason for a refusal, each with C(code) and C(msg).
  returned: refusal
  type: list
  elements: dict
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_prune")


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_cluster_plan
short_description: Plan how the hosts of an inventory become one swarm
description:
  - The role C(swarm_cluster) calls this module. Use the role, unless you are writing one like it.
  - It changes nothing, and only V(invitation) reads a daemon.
options:
  ask:
    description:
      - V(roles) plans the promotions and demotions that make the members match O(managers).
      - V(duties) plans which host creates the swarm and its networks, and which hosts join. It never plans a second
        swarm.
      - V(invitation), on a manager, returns what a join needs. That includes the join tokens, so set C(no_log).
      - V(comparison) fails unless each host in O(play) is among O(members), Ready and in its role.
  play:
    description: The hosts that the play began with.
  managers:
    description: The hosts that the inventory lists as managers, whether or not they are in the play.
  hosts:
    description: The hosts that were read.
  forecast:
    description: Whether the plan is for check mode, in which no task can build on an earlier one.
  founders:
    description: The node ID of the host that created the swarm, by that host's name.
  joiners:
    description: The node ID that each host's join returned.
  errors:
    description: For each host whose join failed, the message.
  members:
    description: The C(nodes) that M(swarmwright.docker.swarm_network_info) returned on a manager.
version_added: 0.3.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_cluster_plan
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: N/A
    details: This module changes nothing.
"""

EXAMPLES = r"""
- name: Plan a swarm of two fresh hosts
  swarmwright.docker.swarm_cluster_plan:
    ask: duties
    play: [one, two]
    managers: [one]
    hosts:
      - {name: one, state: inactive, manager: false}
      - {name: two, state: inactive, manager: false}
"""

RETURN = r"""
duties:
  description: What each host is to do, under its name. For V(roles) it is empty if no role is to change.
  returned: O(ask=roles) or O(ask=duties)
  type: dict
goes_on:
  description: False if the rest cannot be planned, because check mode does not make the role changes.
  returned: O(ask=roles)
  type: bool
seed:
  description: The manager that the role works through.
  returned: O(ask=duties)
  type: str
remote_addrs:
  description: The managers' addresses.
  returned: O(ask=invitation)
  type: list
  elements: str
tokens:
  description: The join tokens, under C(worker) and C(manager).
  returned: O(ask=invitation)
  type: dict
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_cluster_plan")


if __name__ == "__main__":
    main()

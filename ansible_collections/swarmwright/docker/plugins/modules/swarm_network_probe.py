#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_network_probe
short_description: Test one node's paths to the others with real packets
description:
  - Runs one node's share of a probe. The role C(swarm_audit) runs it for you with C(swarm_audit_probe=true).
  - A probe has three rounds, each run on every node with the results of the one before.
    A node first reports its addresses, then sends to its peers, and then looks at what has arrived from them.
    M(swarmwright.docker.swarm_network_info) turns the last round's results into findings.
  - It creates no container, network or rule, and sends only to the swarm's own nodes. In check mode it sends nothing.
  - Run it as root on the node itself. Otherwise it tests what it can, and names the rest.
options:
  probes:
    description:
      - The RV(probe) of every node from the round before. Leave it out for the first round.
      - The third round must follow the second within 25 seconds on each node.
version_added: 0.2.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_network_probe
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: none
"""

EXAMPLES = r"""
- name: Introduce the nodes
  swarmwright.docker.swarm_network_probe:
  register: introduced

- name: Send
  swarmwright.docker.swarm_network_probe:
    probes: "{{ ansible_play_hosts | map('extract', hostvars, ['introduced', 'probe']) | list }}"
  register: sent

- name: Collect
  swarmwright.docker.swarm_network_probe:
    probes: "{{ ansible_play_hosts | map('extract', hostvars, ['sent', 'probe']) | list }}"
  register: collected

- name: Judge
  swarmwright.docker.swarm_network_info:
    probes: "{{ ansible_play_hosts | map('extract', hostvars, ['collected', 'probe']) | list }}"
  run_once: true
"""

RETURN = r"""
probe:
  description: This node's results so far, to be passed on unchanged.
  returned: success
  type: str
round:
  description: The round that was taken, V(introduce), V(send) or V(collect).
  returned: success
  type: str
untested:
  description: What this node could not test, and why.
  returned: success
  type: list
  elements: str
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_network_probe")


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_network
short_description: Manage a Docker network, also one that a swarm relies on
version_added: 0.1.0
description:
  - Takes the options of C(community.docker.docker_network), and gives its return values.
  - Checks everything before it removes anything, and restores the old network if the new one cannot be created.
  - Containers keep their fixed addresses and aliases when the network is recreated.
  - Every recreate is journalled, so the same task finishes one that was killed.
  - The ingress network, C(docker_gwbridge) and overlays that services use keep every setting that is left out. Other
    networks keep their driver and subnets and, unless O(force) is set, whatever decides who can reach them, such as
    O(internal), encryption and a parent interface. The rest returns to Docker's defaults.
options:
  nodes:
    description: Addresses of other nodes' daemons, written like O(docker_host). These nodes are checked directly.
  wait_timeout:
    description:
      - Seconds that a wait may go without progress.
      - The wait for a new overlay's addresses is at most 15 seconds. The wait for a network to be released is at most
        20 seconds, unless it is the ingress network or services use it.
extends_documentation_fragment:
  - swarmwright.docker.options.docker_network
  - swarmwright.docker.entries.networks
  - swarmwright.docker.ranges
  - swarmwright.docker.accept
  - swarmwright.docker.connection
  - swarmwright.docker.rebuild
  - swarmwright.docker.attributes
  - swarmwright.docker.proofs
attributes:
  check_mode:
    support: full
  diff_mode:
    support: full
author:
  - Swarmwright contributors
"""

EXAMPLES = r"""
- name: Make a bridge with a fixed subnet, and connect two containers
  swarmwright.docker.docker_network:
    name: backend
    ipam_config:
      - subnet: 172.30.0.0/24
    connected: [db, cache]

- name: Move an overlay to a larger subnet, under the services that use it
  swarmwright.docker.docker_network:
    name: shop
    driver: overlay
    ipam_config:
      - subnet: 10.60.0.0/22
    strategy: stop

- name: Remove a network
  swarmwright.docker.docker_network:
    name: backend
    state: absent
"""

RETURN = r"""
verdicts:
  description: Each dependency that the change affects, with its C(id), C(msg), C(nodes) and C(verdict). The verdict
    is C(carried), C(accepted) or C(refused).
  returned: if a plan was made or refused
  type: list
  elements: dict
  version_added: 0.3.0
network:
  description: What C(docker network inspect) shows. In check mode, the network as it is now, or null.
  returned: success, when O(state=present)
  type: dict
actions:
  description: What was done, in order.
  returned: in check mode, with O(debug=true), and when O(state=absent)
  type: list
  elements: str
  sample: [Removed network backend, Created network backend with driver bridge]
diff:
  description:
    - The options that differ, as C(differences), and in diff mode their values C(before) and C(after).
    - C(before) and C(after) also show the settings that a recreate drops because the task leaves them out.
  returned: in check mode, in diff mode, and with O(debug=true)
  type: dict
  sample: {differences: [labels.tier, "ipam_config[0].subnet"]}
plan:
  description: Each C(step) in words, with the containers or services that it C(interrupts).
  returned: success
  type: list
  elements: dict
nodes:
  description: How each node was verified.
  returned: when the ingress network or C(docker_gwbridge) was changed
  type: list
  elements: dict
previous_network:
  description: The network as it was.
  returned: when a recreate failed and could not be undone
  type: dict
code:
  description: A stable name for the cause.
  returned: failure
  type: str
  sample: network_in_use
answered:
  description: For the node where the task runs, the published ports that answered there before the change. After a
    success, each answered again.
  returned: if the ports were checked
  type: dict
  version_added: 0.3.0
interruptions:
  description: C(what) was interrupted, and for how many C(seconds).
  returned: after a change
  type: list
  elements: dict
obstacles:
  description: Every reason for a refusal, each with C(code) and C(msg).
  returned: refusal
  type: list
  elements: dict
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("docker_network")


if __name__ == "__main__":
    main()

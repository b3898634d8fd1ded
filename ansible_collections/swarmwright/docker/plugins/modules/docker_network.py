#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_network
short_description: Manage a Docker network, also one that a swarm relies on
version_added: 0.1.0
description:
  - Takes the options of C(community.docker.docker_network), and gives its return values.
  - Checks everything before it removes anything, and brings the old network back if the new one cannot be made.
  - Containers keep their fixed addresses and aliases over a recreate.
  - Every recreate is journalled, so the same task finishes one that was killed.
  - The ingress network, C(docker_gwbridge) and overlays that services use keep every setting that is left out. Other
    networks keep their driver and subnets and, unless O(force) is set, whatever decides who can reach them, such as
    O(internal), encryption and a parent interface. The rest returns to Docker's defaults.
options:
  name:
    description:
      - The network's name, or at least the first 12 characters of its ID.
    type: str
    required: true
    aliases: [network_name]
  state:
    description:
      - V(present) creates the network, or recreates it if it differs from the options that are given.
      - V(absent) disconnects its standalone containers and removes it.
    type: str
    default: present
    choices: [present, absent]
  driver:
    description:
      - The network driver, such as V(bridge), V(overlay) or V(macvlan).
      - If left out, an existing network keeps its driver, a new ingress is an overlay, and any other is a bridge.
    type: str
  driver_options:
    description:
      - Options for the driver. Others that the network has are no difference.
    type: dict
    default: {}
  connected:
    description:
      - Names or IDs of the standalone containers that are to be connected. Other running ones are disconnected.
      - An empty list leaves every container as it is. One that does not exist gives a warning.
    type: list
    elements: str
    default: []
    aliases: [containers]
  appends:
    description:
      - Connect the listed containers, and disconnect none.
    type: bool
    default: false
    aliases: [incremental]
  force:
    description:
      - Recreate the network even if nothing differs.
    type: bool
    default: false
  ipam_driver:
    description:
      - The driver that hands out addresses.
    type: str
  ipam_driver_options:
    description:
      - Options for the IPAM driver, compared as a whole.
    type: dict
  ipam_config:
    description:
      - Address pools, compared in any order and on the fields that are given.
    type: list
    elements: dict
    suboptions:
      subnet:
        description:
          - The pool, in CIDR notation. Every entry needs one.
          - V(auto) keeps the present one if it has room and overlaps nothing, and otherwise picks one from O(pool).
        type: str
      iprange:
        description:
          - The part of the subnet from which Docker picks addresses, in CIDR notation.
        type: str
      gateway:
        description:
          - The gateway's address.
        type: str
      aux_addresses:
        description:
          - Addresses that Docker must not hand out, by host name. A swarm network does not store them.
        type: dict
  enable_ipv4:
    description:
      - Whether the network has IPv4. Needs Docker API 1.47.
    type: bool
  enable_ipv6:
    description:
      - Whether the network has IPv6.
    type: bool
  internal:
    description:
      - Whether the network is cut off from the outside.
    type: bool
  ingress:
    description:
      - Whether this is the network of the swarm's routing mesh. If left out, an existing network stays what it is.
    type: bool
  attachable:
    description:
      - Whether standalone containers may join a swarm network.
    type: bool
  scope:
    description:
      - Whether the network exists on this node or across the swarm. For an overlay, V(global) means V(swarm).
    type: str
    choices: [local, global, swarm]
  labels:
    description:
      - Labels for the network. Others that it has are no difference.
    type: dict
    default: {}
  config_only:
    description:
      - Whether the network only holds settings for others to use.
    type: bool
  config_from:
    description:
      - The config-only network that supplies this one's settings.
    type: str
  strategy:
    description:
      - What to do when services use a network that must be recreated.
      - V(refuse) fails and names them. V(stop) stops and starts each once. V(rolling) keeps them running, at the
        cost of two rolling restarts.
      - V(detour) also keeps them in reach of each other, over a temporary overlay, at the cost of four.
    type: str
    default: refuse
    choices: [refuse, stop, rolling, detour]
  nodes:
    description: Addresses of other nodes' daemons, written like O(docker_host). These nodes are checked directly.
    type: list
    elements: str
    default: []
  wait_timeout:
    description:
      - Seconds that a wait may go without progress.
      - The wait for a new overlay's addresses is at most 15 seconds. The wait for a network to be released is at most
        20 seconds, unless it is the ingress network or services use it.
    type: int
    default: 120
extends_documentation_fragment:
  - swarmwright.docker.ranges
  - swarmwright.docker.accept
  - swarmwright.docker.connection
  - swarmwright.docker.rebuild
  - swarmwright.docker.attributes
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
  description: Each thing that depends on what the plan takes away, with its C(id), its C(msg), its C(nodes) and its
    C(verdict), which is C(carried), C(accepted) or C(refused).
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
    - Those two also have the settings that a recreate drops because the task leaves them out.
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
interruptions:
  description: C(what) was interrupted, and for how many C(seconds).
  returned: after a change
  type: list
  elements: dict
obstacles:
  description: Everything that stands in the way, each with C(code) and C(msg).
  returned: refusal
  type: list
  elements: dict
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module
from ansible_collections.swarmwright.docker.plugins.module_utils.network import NETWORK_OPTIONS
from ansible_collections.swarmwright.docker.plugins.module_utils.options import Spec
from ansible_collections.swarmwright.docker.plugins.module_utils.settings import TASK

OPTIONS: Spec = {**NETWORK_OPTIONS, **TASK}


def main() -> None:
    run_module("docker_network", OPTIONS)


if __name__ == "__main__":
    main()

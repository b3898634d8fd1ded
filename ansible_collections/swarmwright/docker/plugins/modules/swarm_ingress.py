#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_ingress
short_description: Converge the ingress network of a live swarm
description:
  - Creates, removes, replaces or repairs the ingress network, which it finds by its flag. Run it on a manager.
  - It refuses before touching anything, or finishes and verifies every node, or puts the old network and the services
    back.
  - Settings that are left out are kept.
  - If a run is killed, the same request from any manager finishes it, and a request for the old settings undoes it.
options:
  state:
    description: Whether the swarm has an ingress network.
  name:
    description: The network's name. A new one is named V(ingress) unless this is set.
  encrypted:
    description: Whether traffic between nodes is encrypted.
  labels:
    description: Labels to set. Others that the network has are kept.
  remove_labels:
    description: The keys of labels to remove.
  strategy:
    description:
      - What to do about services that publish ports. Only under V(detour) do those ports answer during a replacement.
      - V(refuse) names the services and changes nothing.
      - V(stop) stops and starts each once, all at the same time.
      - V(rolling) keeps them running for clients on other networks, at the cost of two rolling restarts.
      - V(detour) is V(rolling) with the published ports served another way meanwhile. It needs every daemon in
        O(nodes), or the role C(swarm_network).
  nodes:
    description: Addresses of other nodes' daemons, written like O(docker_host). These nodes are checked directly.
version_added: 0.1.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_ingress
  - swarmwright.docker.ranges
  - swarmwright.docker.accept
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
  - swarmwright.docker.proofs
  - swarmwright.docker.settings
attributes:
  check_mode:
    support: full
  diff_mode:
    support: full
"""

EXAMPLES = r"""
- name: Move the ingress network, stopping and starting the services that publish ports
  swarmwright.docker.swarm_ingress:
    subnet: 10.40.0.0/22
    strategy: stop

- name: Lower its MTU while the services keep running
  swarmwright.docker.swarm_ingress:
    mtu: 1400
    strategy: rolling

- name: Make every node join the ingress network as it is
  swarmwright.docker.swarm_ingress:
"""

RETURN = r"""
verdicts:
  description: Each dependency that the change affects, with its C(id), C(msg), C(nodes) and C(verdict). The verdict
    is C(carried), C(accepted) or C(refused).
  returned: if a plan was made or refused
  type: list
  elements: dict
  version_added: 0.3.0
ingress:
  description: The network's settings afterwards.
  returned: success
  type: dict
  sample:
    state: present
    name: ingress
    subnet: 10.40.0.0/22
    gateway: 10.40.0.1
    encrypted: false
    driver_options: {}
    labels: {}
network_id:
  description: The network's ID. Empty if there is none.
  returned: once the swarm was read, unless a change failed and it cannot be read again
  type: str
published_ports:
  description: The TCP ports that the routing mesh published before the run.
  returned: once the swarm was read
  type: list
  elements: int
plan:
  description: The steps, each with C(step) in plain words and the services that it C(interrupts).
  returned: unless refused
  type: list
  elements: dict
nodes:
  description: Each node's C(id) and C(hostname), how it was C(verified) (V(direct), V(manager) or V(no)), and the
    C(evidence).
  returned: once the nodes were verified
  type: list
  elements: dict
unfinished:
  description: Work that another run began and has not finished.
  returned: when the swarm has a journal
  type: str
obstacles:
  description: Every reason for a refusal, each with C(code) and C(msg).
  returned: refusal
  type: list
  elements: dict
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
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
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_ingress")


if __name__ == "__main__":
    main()

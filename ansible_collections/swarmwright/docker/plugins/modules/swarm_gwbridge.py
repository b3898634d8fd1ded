#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_gwbridge
short_description: Converge or repair one node's docker_gwbridge
description:
  - Gives C(docker_gwbridge) the wanted settings, keeping Docker's defaults and whatever is left out.
  - Repairs a bridge that is missing or has lost the ingress sandbox, and clears a ghost ingress. A healthy, matching
    node is untouched.
  - A bridge with nothing attached, as before a join, is simply created. Otherwise the node is drained first and
    restored afterwards.
  - If a run is killed or the restart fails, the next run finishes the work.
  - For workers that cannot reach a manager's API, use the role C(swarm_network).
options:
  strategy:
    description:
      - V(restart) restarts the daemon. The node keeps its ID.
      - V(rejoin) leaves the swarm and joins again with the same role, labels, availability and addresses, and a new ID.
  keep_ports:
    description: Whether another node serves this node's published ports, at this node's address, during the rebuild.
  advertise_addr:
    description: The address to advertise after a rejoin, if not the present one.
  listen_addr:
    description: The address to listen on after a rejoin. By default it is read from the daemon's state file.
  data_path_addr:
    description: The data-path address after a rejoin. By default it is read from the daemon's state file.
  daemon_config:
    description: This node's C(daemon.json). It is edited if it names the bridge's address, or to finish a renumbering.
version_added: 0.1.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_gwbridge
  - swarmwright.docker.ranges
  - swarmwright.docker.accept
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
  - swarmwright.docker.proofs
  - swarmwright.docker.settings
  - swarmwright.docker.rebuild
attributes:
  check_mode:
    support: full
  diff_mode:
    support: full
"""

EXAMPLES = r"""
- name: Move the bridge of a manager
  swarmwright.docker.swarm_gwbridge:
    subnet: 10.41.0.0/24

- name: Repair a worker's bridge, and bring its standalone containers back
  swarmwright.docker.swarm_gwbridge:
    manager_host: ssh://ops@manager-1
    restart_containers: true
"""

RETURN = r"""
verdicts:
  description: Each dependency that the change affects, with its C(id), C(msg), C(nodes) and C(verdict). The verdict
    is C(carried), C(accepted) or C(refused).
  returned: if a plan was made or refused
  type: list
  elements: dict
  version_added: 0.3.0
gwbridge:
  description: The bridge's settings afterwards.
  returned: success
  type: dict
  sample:
    state: present
    name: docker_gwbridge
    subnet: 10.41.0.0/24
    gateway: 10.41.0.1
    driver_options: {}
    labels: {}
reasons:
  description: Why the node needs work, from V(settings), V(forced), V(missing), V(broken), V(ghost) and V(unfinished).
  returned: once the node was read
  type: list
  elements: str
disruptive:
  description: Whether the work drains the node.
  returned: once the node was read
  type: bool
strategy:
  description: The strategy in use. Unfinished work keeps the strategy that it began with.
  returned: when there is work
  type: str
node_id:
  description: The node's ID, which a rejoin changes.
  returned: once the node was read
  type: str
plan:
  description: The steps, each with C(step) in plain words and the services or containers that it C(interrupts).
  returned: unless refused
  type: list
  elements: dict
nodes:
  description: One entry, with the node's C(id) and C(hostname), how it was C(verified), and the C(evidence).
  returned: once the node was verified
  type: list
  elements: dict
unfinished:
  description: Work that another run began and has not finished.
  returned: when the node has a journal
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
    run_module("swarm_gwbridge")


if __name__ == "__main__":
    main()

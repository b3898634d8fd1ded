#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_member
short_description: Create, join or leave a swarm, and verify the result
description:
  - A join succeeds only when the node is in the right swarm, in the right role, Ready and in the routing mesh.
  - Every address in O(remote_addrs) is tried. A join that is pending or has failed is cleared and made again.
  - Leaving drains the node, demotes it if quorum allows, and removes its record.
  - No result or message holds a join token.
version_added: 0.1.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_member
  - swarmwright.docker.accept
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: full
options:
  state:
    description:
      - V(initialized) makes a swarm, unless the node is a manager already.
      - V(joined) makes the node a member of the swarm at O(remote_addrs) or O(manager_host).
      - V(left) takes it out of its swarm.
  remote_addrs:
    description:
      - Managers to join through, each as C(HOST) or C(HOST:PORT).
      - With O(manager_host), the default is every reachable manager.
  join_token:
    description: The swarm's worker or manager token. With O(manager_host) it may be left out.
  role:
    description:
      - The role that the node must have. By default, the one that O(join_token) grants, or else worker.
      - With O(manager_host), a member in the other role is promoted or demoted.
      - A manager can demote itself without O(manager_host).
  advertise_addr:
    description: The IP address or interface, with an optional port, at which other nodes reach this one.
  listen_addr:
    description: The IP address or interface, with an optional port, that a manager listens on. By default, all.
  data_path_addr:
    description: The IP address or interface for overlay traffic. By default, the advertised one.
  data_path_port:
    description: The UDP port of a new swarm's overlay traffic. Docker's default is 4789.
  default_addr_pool:
    description: The ranges that a new swarm takes overlay subnets from. Docker's default is 10.0.0.0/8.
  subnet_size:
    description: The prefix length of those subnets. Docker's default is 24.
  availability:
    description: The availability that the node starts with. The availability of an existing member is not changed.
  manager_host:
    description:
      - The daemon of another node that is a manager, in the form of O(docker_host).
      - With it, a join is confirmed by a manager, and a leave drains the node and removes its record.
  node_id:
    description:
      - With O(state=left) on a manager, the full ID of another node to drain, demote and remove.
      - Follow it with O(state=left) on that node. Use this where no node can reach a manager's daemon.
      - With O(state=joined) and O(role) on a manager, the full ID of a node to promote or demote.
  unlock_key:
    description: The key of a swarm with autolock, used if the node is locked.
  require_mesh:
    description: V(false) skips the checks that the node has joined the routing mesh and that its overlay traffic
      passes. A
      worker needs that to join a swarm with no ingress network, unless it has O(manager_host).
  force:
    description:
      - Allows actions that lose state. A worker or a sole manager leaves another swarm, the last manager erases its
        swarm,
        and a locked or broken manager gives up its copy of the swarm.
      - It also lets a node leave although a service has data there, or a task that would not be restarted.
      - It never overrides the quorum guard of a working manager.
  wait_timeout:
    description: Seconds that a wait may go without progress.
"""

EXAMPLES = r"""
- name: Make a swarm whose overlays stay clear of the company's 10.0.0.0/8
  swarmwright.docker.swarm_member:
    state: initialized
    advertise_addr: eth1
    default_addr_pool: [172.28.0.0/14]
    subnet_size: 22

- name: Join through whichever manager answers
  swarmwright.docker.swarm_member:
    remote_addrs: [192.0.2.1, 192.0.2.2, 192.0.2.3]
    join_token: "{{ worker_token }}"

- name: Drain this node, remove its record and leave
  swarmwright.docker.swarm_member:
    state: left
    manager_host: ssh://deploy@192.0.2.1
"""

RETURN = r"""
verdicts:
  description: Each dependency that the change affects, with its C(id), C(msg), C(nodes) and C(verdict). The verdict
    is C(carried), C(accepted) or C(refused).
  returned: if a plan was made or refused
  type: list
  elements: dict
  version_added: 0.3.0
node_id:
  description: The node's ID, or an empty string outside a swarm.
  returned: success
  type: str
member:
  description: The node's C(state), C(role), C(hostname) and C(address), and the addresses of its C(managers).
  returned: success
  type: dict
nodes:
  description: One entry, with the node's C(id) and C(hostname) and the C(evidence) that it is a member.
  returned: after a verified init or join
  type: list
  elements: dict
plan:
  description: Each C(step) in words, with the services that it C(interrupts).
  returned: success
  type: list
  elements: dict
code:
  description: A stable name for the cause of failure.
  returned: failure
  type: str
  sample: join_failed
obstacles:
  description: Every reason for a refusal, each with C(code) and C(msg).
  returned: refusal
  type: list
  elements: dict
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_member")


if __name__ == "__main__":
    main()

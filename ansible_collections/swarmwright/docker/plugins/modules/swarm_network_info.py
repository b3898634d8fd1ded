#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_network_info
short_description: Explain a swarm's networks, and find what is wrong with them
description:
  - Says what every endpoint and container is, what holds each network, and how full each subnet is.
  - Returns findings, each with a remedy. A healthy swarm has none.
  - Only reads. A worker reports on itself; a manager adds what the cluster knows.
version_added: 0.1.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_network_info
  - swarmwright.docker.accept
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: N/A
    details: This module changes nothing.
options:
  nodes:
    description: Other daemons to read, each in the form of O(docker_host). Their routes and links are not seen.
  reserved_subnets:
    description: Ranges that no network may overlap, such as those of a VPN.
  pool:
    description: With O(reserved_subnets), also return the RV(verdicts) of a renumbering into these ranges. Give both
      with O(survey_only) too.
    version_added: 0.3.0
  allow_downtime:
    description: The value of C(allow_downtime) for that renumbering.
    version_added: 0.3.0
  daemon_config:
    description: The path of C(daemon.json), for the verdicts.
    version_added: 0.3.0
  expected_nodes:
    description: The hostname, address or ID of each node that must be a Ready member. Needs a manager.
  system_labels:
    description:
      - Labels that mark a system container, whether they are on the container or on its image.
      - Each is C(KEY) or C(KEY=VALUE), and C(*) in a key stands for anything.
        C(KEY) alone matches any value but false, no, off and 0.
  settle_time:
    description:
      - Seconds for which a fault must last to be reported, if a healthy swarm can show it briefly as it changes.
      - There is no wait when no such fault is seen.
  survey_only:
    description: Return just this node's RV(survey), for O(surveys) on a manager.
  surveys:
    description: The RV(survey) of other nodes. Unlike O(nodes), these need no exposed daemon, and include routes.
  start_probe:
    description: Also run the first round of M(swarmwright.docker.swarm_network_probe), to save a task.
    version_added: 0.2.0
  probes:
    description: The last C(probe) of each node, from M(swarmwright.docker.swarm_network_probe), to turn into findings.
    version_added: 0.2.0
"""

EXAMPLES = r"""
- name: Audit the swarm from a manager
  swarmwright.docker.swarm_network_info:
    reserved_subnets: [10.8.0.0/16]
    expected_nodes: [manager-1, worker-1, worker-2]
  register: audit
  failed_when: audit is failed or audit.findings | length > 0
"""

RETURN = r"""
verdicts:
  description: Each dependency that the change affects, with its C(id), C(msg), C(nodes) and C(verdict). The verdict
    is C(carried), C(accepted) or C(refused).
  returned: unless O(survey_only=true)
  type: list
  elements: dict
  version_added: 0.3.0
findings:
  description: What is wrong, errors first.
  returned: unless O(survey_only=true)
  type: list
  elements: dict
  contains:
    code:
      description: A stable name for the kind of fault.
      type: str
      sample: subnet_full
    severity:
      description: V(error) or V(warning).
      type: str
    msg:
      description: What is wrong, and where.
      type: str
    remedy:
      description: What to do about it.
      type: str
    nodes:
      description: The hostnames that it concerns.
      type: list
      elements: str
    id:
      description: An ID that stays the same for the same fault from one audit to the next.
      type: str
    may_pass:
      description: Whether a healthy swarm can show this briefly as it changes.
      type: bool
    from:
      description: For V(path_blocked) and V(path_mtu), the hostnames that send.
      type: list
      elements: str
    to:
      description: For V(path_blocked) and V(path_mtu), the hostnames that are sent to.
      type: list
      elements: str
    both_ways:
      description: For V(path_blocked), whether the reverse direction is blocked too.
      type: bool
    port:
      description: For V(path_blocked), each port, with commas between them.
      type: str
      sample: 4789/udp
    mtu:
      description: For V(path_mtu), the largest packet that passes, which is the MTU to give the networks.
      type: int
paths:
  description:
    - One entry for each direction between two nodes that was probed, with C(from), C(to), C(from_id) and C(to_id).
    - C(tested) and C(blocked) list ports. C(loss_percent), C(rtt_ms) and C(mtu) are null unless they were measured.
    - C(mtu_is_at_least) says that no larger packet could be tried, and C(mtu_too_small) that an overlay sends larger.
    - C(level) is V(good), V(warning) or V(error).
  returned: with O(probes)
  type: list
  elements: dict
probed_services:
  description: Each C(target) of a C(service) that was tried, with the nodes that it C(answers_on) and C(fails_on).
  returned: with O(probes)
  type: list
  elements: dict
probe:
  description: This node's part of a probe, after the first round.
  returned: when O(start_probe=true)
  type: str
nodes:
  description:
    - Each node's C(id), C(hostname), C(address), C(role), C(state) and C(availability), and whether it was C(surveyed).
    - C(verified) is V(direct), V(manager) or V(no), and says with C(evidence) whether it is in the routing mesh.
  returned: unless O(survey_only=true)
  type: list
  elements: dict
networks:
  description:
    - Each swarm network once, and each node's local networks.
    - C(endpoints) gives the C(kind) and C(explanation) of each, and C(held_by) what keeps the network in use.
    - C(usage) gives C(size), C(used), C(free), C(percent) and C(level) for each subnet.
  returned: unless O(survey_only=true)
  type: list
  elements: dict
containers:
  description: Each container's C(name), C(node), C(state), C(kind), C(service), C(networks) and C(explanation).
  returned: unless O(survey_only=true)
  type: list
  elements: dict
address_map:
  description: Every subnet, route and reserved range in address order, each with what it C(overlaps).
  returned: unless O(survey_only=true)
  type: list
  elements: dict
survey:
  description: What this node reports, for O(surveys) on a manager.
  returned: when O(survey_only=true)
  type: dict
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_network_info")


if __name__ == "__main__":
    main()

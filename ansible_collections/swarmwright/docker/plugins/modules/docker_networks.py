#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_networks
short_description: Manage many Docker networks in one task
version_added: 0.1.0
description:
  - Does the work of a loop over M(swarmwright.docker.docker_network), in one run of the engine.
  - Every entry is checked, also against the others, before any network changes.
  - Entries are applied in the order that they need, such as freeing a subnet before it is used again.
  - If one fails, that network is restored and the task stops. Earlier changes stay.
options:
  networks:
    description:
      - At most 500 networks. Those that are not listed are left alone.
  nodes:
    description: Addresses of other nodes' daemons, written like O(docker_host). These nodes are checked directly.
  wait_timeout:
    description:
      - Seconds that a wait may go without progress.
      - The wait for a new overlay's addresses is at most 15 seconds. The wait for a network to be released is at most
        20 seconds, unless it is the ingress network or services use it.
extends_documentation_fragment:
  - swarmwright.docker.options.docker_networks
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
- name: Converge the networks of an application
  swarmwright.docker.docker_networks:
    networks:
      - name: front
        driver: overlay
        attachable: true
      - name: data
        driver: overlay
        internal: true
        ipam_config:
          - subnet: 10.61.0.0/24
      - name: legacy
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
networks:
  description:
    - For each entry, in the order given, its C(name) and C(changed), and the C(network), C(actions) and C(diff) that
      M(swarmwright.docker.docker_network) would return.
  returned: success, and for the finished entries after a failure
  type: list
  elements: dict
plan:
  description: Each C(step) in words, with the containers or services that it C(interrupts).
  returned: success
  type: list
  elements: dict
code:
  description: A stable name for the cause.
  returned: failure
  type: str
  sample: conflicting_entries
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
    run_module("docker_networks")


if __name__ == "__main__":
    main()

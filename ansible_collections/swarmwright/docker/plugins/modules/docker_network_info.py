#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_network_info
short_description: Inspect a Docker network
version_added: 0.1.0
description:
  - Takes the options of C(community.docker.docker_network_info), and gives its return values.
options:
  name:
    description:
      - The network's name, or at least the first 12 characters of its ID.
extends_documentation_fragment:
  - swarmwright.docker.options.docker_network_info
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: none
author:
  - Swarmwright contributors
"""

EXAMPLES = r"""
- name: Inspect the ingress network
  swarmwright.docker.docker_network_info:
    name: ingress
  register: found

- name: Show its subnet
  ansible.builtin.debug:
    var: found.network.IPAM.Config[0].Subnet
  when: found.exists
"""

RETURN = r"""
exists:
  description: Whether there is such a network.
  returned: success
  type: bool
network:
  description: What C(docker network inspect) shows, or null.
  returned: success
  type: dict
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("docker_network_info")


if __name__ == "__main__":
    main()

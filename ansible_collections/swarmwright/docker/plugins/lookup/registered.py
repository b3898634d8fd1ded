# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: registered
short_description: Read what other hosts have registered, as text that is never templated
description:
  - The roles use this in place of C(hostvars). Before ansible-core 2.19, a value that is read through C(hostvars) loses
    its mark as unsafe, so that the name of a network could be run as a template. The result of a lookup keeps the mark.
options:
  _terms:
    description: The name of the variable, with a dot before each key to follow, and then a host or a list of hosts.
    required: true
  by_host:
    description: Return one mapping from each host to its value.
    type: bool
    default: false
version_added: 0.3.0
author:
  - Swarmwright contributors
"""

EXAMPLES = r"""
- name: Show each host's survey
  ansible.builtin.debug:
    msg: "{{ query('swarmwright.docker.registered', 'surveyed.survey', ansible_play_hosts) }}"
"""

RETURN = r"""
_raw:
  description: The value of each host that has one, in order.
  type: list
  elements: raw
"""

from collections.abc import Mapping
from typing import Any

from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: dict[str, Any] | None = None, **options: Any) -> list[Any]:
        path, hosts = terms
        hostvars = (variables or {})["hostvars"]
        found = {host: hostvars[host] for host in ([hosts] if isinstance(hosts, str) else hosts)}
        for key in path.split("."):
            found = {host: value[key] for host, value in found.items() if isinstance(value, Mapping) and key in value}
        return [found] if options.get("by_host") else list(found.values())

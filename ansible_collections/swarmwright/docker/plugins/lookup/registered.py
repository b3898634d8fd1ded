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
    description: The name of the variable, and then a host or a list of hosts.
    required: true
version_added: 0.3.0
author:
  - Swarmwright contributors
"""

EXAMPLES = r"""
- name: Show each host's survey
  ansible.builtin.debug:
    msg: "{{ query('swarmwright.docker.registered', 'survey', ansible_play_hosts) }}"
"""

RETURN = r"""
_raw:
  description: The result of each host, in order. It is empty for a host that has registered none.
  type: list
  elements: dict
"""

from typing import Any

from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: dict[str, Any] | None = None, **_: Any) -> list[Any]:
        name, hosts = terms
        hostvars = (variables or {})["hostvars"]
        return [hostvars[host].get(name, {}) for host in ([hosts] if isinstance(hosts, str) else hosts)]

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_audit_plan
short_description: Choose the host that evaluates an audit, and decide which findings count
description:
  - The role C(swarm_audit) calls this module. Use the role, unless you are writing one like it.
  - It reads no daemon, and changes nothing.
options:
  hosts:
    description: The hosts of the play.
  is_manager:
    description: For each host that was read, whether it is a manager.
  errors:
    description: For each host that was not read, the message.
  fail_on:
    description: The least severity that fails the audit.
  settle_time:
    description: Seconds to wait before a second check. With 0 there is no second check.
  findings:
    description: What M(swarmwright.docker.swarm_network_info) has found on the RV(judge).
  ignore:
    description: The IDs or codes of findings that are marked as C(ignored), and are no failures.
  earlier:
    description: For the second check, the value of RV(doubtful) from the first.
version_added: 0.3.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_audit_plan
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
attributes:
  check_mode:
    support: full
  diff_mode:
    support: N/A
    details: This module changes nothing.
"""

EXAMPLES = r"""
- name: Choose the judge
  swarmwright.docker.swarm_audit_plan:
    hosts: [one, two]
    is_manager: {one: false, two: true}
    fail_on: error
"""

RETURN = r"""
judge:
  description: The first manager that was read, or else the first host that was.
  returned: success
  type: str
witnesses:
  description: The other hosts that were read.
  returned: success
  type: list
  elements: str
findings:
  description: A finding for each host that was not read, followed by the entries of O(findings) that count.
  returned: success
  type: list
  elements: dict
failures:
  description: The messages of the findings that reach O(fail_on).
  returned: success
  type: list
  elements: str
doubtful:
  description: The IDs of the findings that may be transient, and that a second check must confirm.
  returned: success
  type: list
  elements: str
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_audit_plan")


if __name__ == "__main__":
    main()

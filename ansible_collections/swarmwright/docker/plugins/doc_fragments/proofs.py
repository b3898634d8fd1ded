# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the options that say how a change is proved."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  check_traffic:
    description:
      - Whether to connect to the published TCP ports before and after a change that could break one.
      - That is done on each node where an Ansible task runs. A warning names the other nodes.
  check_paths:
    description:
      - Whether to probe the paths between the nodes with real packets, before and after a change that could break one.
      - Packets are sent from each node where an Ansible task runs. A warning names the other nodes.
"""

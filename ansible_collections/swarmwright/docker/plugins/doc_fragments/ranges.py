# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the options that say where subnets may be."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  reserved_subnets:
    description: Ranges that no subnet may overlap, such as those of a VPN whose routes the nodes do not have yet.
  pool:
    description: Ranges from which subnets are picked, in this order.
"""

# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the option by which an operator accepts risks."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  accept:
    description: The IDs of the risks that you accept, such as C(downtime:db). A refusal prints them, ready to paste.
    version_added: 0.3.0
"""

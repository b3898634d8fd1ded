# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the attributes. Each module adds its own `support` for check_mode and diff_mode."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
attributes:
  check_mode:
    description: Reports what a real run would change or refuse, and changes nothing.
  diff_mode:
    description: Returns the state before and after.
  action_group:
    description: Takes defaults from C(group/swarmwright.docker.docker) in C(module_defaults).
    support: full
    membership:
      - swarmwright.docker.docker
  async:
    description: Can run in the background with the C(async) keyword.
    support: full
"""

# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the settings that the ingress network and the gateway bridge share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  subnet:
    description:
      - The IPv4 subnet, in CIDR notation.
      - If left out, the present one is kept, and for a new network Docker picks one.
      - V(auto) keeps it if it has room and overlaps nothing, and otherwise picks one from O(pool).
  gateway:
    description: The gateway's address. If left out, the present one is kept while it lies in the subnet.
  mtu:
    description: The MTU, from 576 to 65535. For an overlay give that of the link; Docker subtracts the VXLAN header.
  driver_options:
    description: Driver options to set. Others that the network has are kept.
  remove_driver_options:
    description: The keys of driver options to remove.
  force:
    description: Recreate the network even if it matches.
  wait_timeout:
    description: How many seconds a wait may go without progress.
"""

# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the entries of each option that is a list of mappings, under that option's name."""

from __future__ import annotations


class ModuleDocFragment:
    NETWORKS = r"""
options:
  name:
    description:
      - The network's name, or at least the first 12 characters of its ID.
  state:
    description:
      - V(present) creates the network, or recreates it if it differs from the options that are given.
      - V(absent) disconnects its standalone containers and removes it.
  driver:
    description:
      - The network driver, such as V(bridge), V(overlay) or V(macvlan).
      - If left out, an existing network keeps its driver, a new ingress is an overlay, and any other is a bridge.
  driver_options:
    description:
      - Options for the driver. Other options on the network do not cause a recreate.
  connected:
    description:
      - Names or IDs of the standalone containers that are to be connected. Other running ones are disconnected.
      - An empty list leaves every container as it is. A container that does not exist gives a warning.
  appends:
    description:
      - Connect the listed containers, and disconnect none.
  force:
    description:
      - Recreate the network even if nothing differs.
  ipam_driver:
    description:
      - The driver that hands out addresses.
  ipam_driver_options:
    description:
      - Options for the IPAM driver, compared as a whole.
  ipam_config:
    description:
      - Address pools, compared in any order and on the fields that are given.
  enable_ipv4:
    description:
      - Whether the network has IPv4. Needs Docker API 1.47.
  enable_ipv6:
    description:
      - Whether the network has IPv6.
  internal:
    description:
      - Whether the network is cut off from the outside.
  ingress:
    description:
      - Whether this is the network of the swarm's routing mesh. If left out, an existing network stays what it is.
  attachable:
    description:
      - Whether standalone containers may join a swarm network.
  scope:
    description:
      - Whether the network exists on this node or across the swarm. For an overlay, V(global) means V(swarm).
  labels:
    description:
      - Labels for the network. Other labels on the network do not cause a recreate.
  config_only:
    description:
      - Whether the network only holds settings for others to use.
  config_from:
    description:
      - The config-only network that supplies this one's settings.
  strategy:
    description:
      - What to do when services use a network that must be recreated.
      - V(refuse) fails and names them. V(stop) stops and starts each once. V(rolling) keeps them running, at the
        cost of two rolling restarts.
      - V(detour) also lets them reach each other, over a temporary overlay, at the cost of four restarts.
"""

    IPAM_CONFIG = r"""
options:
  subnet:
    description:
      - The pool, in CIDR notation. Every entry needs one.
      - V(auto) keeps the present one if it has room and overlaps nothing, and otherwise picks one from O(pool).
  iprange:
    description:
      - The part of the subnet from which Docker picks addresses, in CIDR notation.
  gateway:
    description:
      - The gateway's address.
  aux_addresses:
    description:
      - Addresses that Docker must not hand out, by host name. A swarm network does not store them.
"""

    HOSTS = r"""
options:
  name:
    description: The host's name in the inventory.
  id:
    description: Its node ID, if it is in a swarm.
  state:
    description: Its daemon's state in the swarm, such as V(active), V(inactive) or V(locked).
  manager:
    description: Whether it is a working manager.
  gwbridge:
    description: The names of the settings that its variables give C(docker_gwbridge).
  ingress:
    description: The settings that its variables give the ingress network.
  reserved_subnets:
    description: The ranges that those two networks may not overlap.
  pool:
    description: The ranges from which their subnets are picked.
"""

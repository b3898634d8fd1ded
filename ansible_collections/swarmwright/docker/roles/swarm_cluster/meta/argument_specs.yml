---
# dev/generate writes this file, from defaults/main.yml.
argument_specs:
  main:
    short_description: Build a swarm from an inventory, and check that every host is a member
    options:
      swarm_cluster_default_addr_pool:
        type: list
        elements: str
        description: The ranges that overlay subnets come from. They cannot change after the swarm is created.
      swarm_cluster_subnet_size:
        type: raw
        description: The prefix length of those subnets.
      swarm_cluster_data_path_port:
        type: raw
        description: The UDP port of overlay traffic.
      swarm_cluster_advertise_addr:
        type: str
        description: The IP address or interface at which other nodes reach this host. If it is left empty, Docker
          chooses.
      swarm_cluster_listen_addr:
        type: str
        description: The IP address or interface on which this host listens for swarm management traffic.
      swarm_cluster_data_path_addr:
        type: str
        description: The IP address or interface for this host's overlay traffic.
      swarm_cluster_change_roles:
        type: bool
        description: Whether members are promoted and demoted to match the groups C(swarm_managers) and C(swarm_workers).
          The default is C(false).
      swarm_cluster_unlock_key:
        type: str
        no_log: true
        description: Unlocks the managers of a swarm with autolock.
      swarm_cluster_wait_timeout:
        type: int
        description: How many seconds a wait may go without progress. The default is C(120).
      swarm_cluster_ingress:
        type: dict
        description: Options of M(swarmwright.docker.swarm_ingress) for a new swarm. The default is C(swarm_network_ingress).
      swarm_cluster_gwbridge:
        type: dict
        description: Options of M(swarmwright.docker.swarm_gwbridge) for a host that has yet to join. The default
          is C(swarm_network_gwbridge) with C(swarm_network_gwbridge_overrides).
      swarm_cluster_reserved_subnets:
        type: list
        elements: str
        description: Ranges that those two networks may not overlap. The default is C(swarm_network_reserved_subnets).
      swarm_cluster_connection:
        type: dict
        description: Connection options for each host's daemon. The default is C(swarm_network_connection).

---
# Each comment gives the type and the description that dev/generate puts into meta/argument_specs.yml.

# (list of str) The ranges that overlay subnets come from. They cannot change after the swarm is created.
swarm_cluster_default_addr_pool: []
# (raw) The prefix length of those subnets.
swarm_cluster_subnet_size:
# (raw) The UDP port of overlay traffic.
swarm_cluster_data_path_port:

# (str) The IP address or interface at which other nodes reach this host. If it is left empty, Docker chooses.
swarm_cluster_advertise_addr:
# (str) The IP address or interface on which this host listens for swarm management traffic.
swarm_cluster_listen_addr:
# (str) The IP address or interface for this host's overlay traffic.
swarm_cluster_data_path_addr:

# (bool) Whether members are promoted and demoted to match the groups C(swarm_managers) and C(swarm_workers).
swarm_cluster_change_roles: false
# (str, secret) Unlocks the managers of a swarm with autolock.
swarm_cluster_unlock_key:
# (int) How many seconds a wait may go without progress.
swarm_cluster_wait_timeout: 120

# (dict) Options of M(swarmwright.docker.swarm_ingress) for a new swarm.
swarm_cluster_ingress: "{{ swarm_network_ingress | default({}, true) }}"
# (dict) Options of M(swarmwright.docker.swarm_gwbridge) for a host that has yet to join.
swarm_cluster_gwbridge: "{{ swarm_network_gwbridge | default({}, true) | combine(swarm_network_gwbridge_overrides | default({}, true)) }}"
# (list of str) Ranges that those two networks may not overlap.
swarm_cluster_reserved_subnets: "{{ swarm_network_reserved_subnets | default([], true) }}"
# (dict) Connection options for each host's daemon.
swarm_cluster_connection: "{{ swarm_network_connection | default({}, true) }}"

---
# Of the swarm. Docker fixes these when it is made.
swarm_cluster_default_addr_pool: []
swarm_cluster_subnet_size:
swarm_cluster_data_path_port:

# Of each host: an IP address or an interface. Unset, Docker chooses.
swarm_cluster_advertise_addr:
swarm_cluster_listen_addr:
swarm_cluster_data_path_addr:

# Whether members are promoted and demoted to match the groups swarm_managers and swarm_workers.
swarm_cluster_change_roles: false

swarm_cluster_unlock_key:
swarm_cluster_wait_timeout: 120

# Shared with the role swarm_network, so that one inventory serves both.
swarm_cluster_ingress: "{{ swarm_network_ingress | default({}, true) }}"
swarm_cluster_gwbridge: "{{ swarm_network_gwbridge | default({}, true) | combine(swarm_network_gwbridge_overrides | default({}, true)) }}"
swarm_cluster_reserved_subnets: "{{ swarm_network_reserved_subnets | default([], true) }}"
swarm_cluster_connection: "{{ swarm_network_connection | default({}, true) }}"

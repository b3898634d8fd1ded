---
swarm_cluster_duty: "{{ swarm_cluster_plan.duties[inventory_hostname] }}"
swarm_cluster_seed: "{{ swarm_cluster_plan.seed }}"
swarm_cluster_ranges:
  reserved_subnets: "{{ swarm_cluster_reserved_subnets }}"
  pool: "{{ swarm_network_pool | default([], true) }}"
swarm_cluster_hosts: "{{ query('swarmwright.docker.registered', 'swarm_cluster_host', ansible_play_hosts) }}"

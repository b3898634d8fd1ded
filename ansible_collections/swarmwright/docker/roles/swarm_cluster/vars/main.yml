---
swarm_cluster_role: "{{ 'manager' if 'swarm_managers' in group_names else 'worker' }}"

swarm_cluster_ranges:
  reserved_subnets: "{{ swarm_cluster_reserved_subnets }}"
  pool: "{{ swarm_network_pool | default([], true) }}"

# The connection options, as the Docker CLI takes them.
swarm_cluster_cli_flags:
  docker_host: --host
  docker_url: --host
  tls: --tls
  validate_certs: --tlsverify
  tls_verify: --tlsverify
  ca_path: --tlscacert
  client_cert: --tlscert
  client_key: --tlskey

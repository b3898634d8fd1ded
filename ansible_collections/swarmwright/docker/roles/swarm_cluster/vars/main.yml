---
swarm_cluster_role: "{{ 'manager' if 'swarm_managers' in group_names else 'worker' }}"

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

---
swarm_cluster_role: "{{ 'manager' if 'swarm_managers' in group_names else 'worker' }}"

swarm_cluster_ranges:
  reserved_subnets: "{{ swarm_cluster_reserved_subnets }}"
  pool: "{{ swarm_network_pool | default([], true) }}"
  # Left to Docker, a new network might land in a reserved range.
  subnet: "{{ 'auto' if swarm_cluster_reserved_subnets and swarm_network_pool | default([], true) else '' }}"

# The active members in the play, by the role that they have and the one that the inventory gives them.
swarm_cluster_members: >-
  {{ ansible_play_hosts | zip(query('swarmwright.docker.registered', 'swarm_cluster_standing', ansible_play_hosts) | map(attribute='survey.report'))
     | selectattr('1.state', 'eq', 'active') | list }}
swarm_cluster_listed: "{{ groups.swarm_managers | default([]) }}"
swarm_cluster_staying: "{{ swarm_cluster_members | selectattr('1.manager') | map('first') | select('in', swarm_cluster_listed) | list }}"
swarm_cluster_promoted: "{{ swarm_cluster_members | rejectattr('1.manager') | map('first') | select('in', swarm_cluster_listed) | list }}"
swarm_cluster_demoted: "{{ swarm_cluster_members | selectattr('1.manager') | map('first') | reject('in', swarm_cluster_listed) | list }}"
# The tasks after a change of roles would find, in check mode, that it has not happened.
swarm_cluster_goes_on: "{{ not (ansible_check_mode and swarm_cluster_change_roles | bool and swarm_cluster_reassigned | length > 0) }}"

swarm_cluster_token_results: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_tokens', swarm_cluster_seed).results }}"

# The connection options, as the Docker CLI takes them.
swarm_cluster_cli_flags:
  docker_host: --host
  docker_url: --host
  tls: --tls
  validate_certs: --tlsverify
  tls_verify: --tlsverify
  ca_path: --tlscacert
  ca_cert: --tlscacert
  tls_ca_cert: --tlscacert
  cacert_path: --tlscacert
  client_cert: --tlscert
  tls_client_cert: --tlscert
  cert_path: --tlscert
  client_key: --tlskey
  tls_client_key: --tlskey
  key_path: --tlskey

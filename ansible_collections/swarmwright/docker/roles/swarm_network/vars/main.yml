---
swarm_network_mappings:
  swarm_network_ingress: "{{ swarm_network_ingress }}"
  swarm_network_gwbridge: "{{ swarm_network_gwbridge }}"
  swarm_network_gwbridge_overrides: "{{ swarm_network_gwbridge_overrides }}"
  swarm_network_connection: "{{ swarm_network_connection }}"
swarm_network_misshapen: "{{ swarm_network_mappings | dict2items | selectattr('value') | rejectattr('value', 'mapping') | map(attribute='key') | list }}"

swarm_network_shared_args:
  wait_timeout: "{{ swarm_network_wait_timeout }}"
  reserved_subnets: "{{ swarm_network_reserved_subnets }}"
  pool: "{{ swarm_network_pool }}"
swarm_network_renumbers: "{{ true if (swarm_network_pool and swarm_network_reserved_subnets) or swarm_network_mtu else false }}"
swarm_network_renumber_args:
  reserved_subnets: "{{ swarm_network_reserved_subnets }}"
  pool: "{{ swarm_network_pool }}"
  mtu: "{{ swarm_network_mtu }}"
  networks: "{{ swarm_network_overlays }}"
  strategy: "{{ swarm_network_strategy }}"
  apply_plan: "{{ lookup('ansible.builtin.file', swarm_network_apply_plan | expanduser | realpath) if swarm_network_apply_plan else '' }}"
swarm_network_ingress_args: "{{ swarm_network_shared_args | combine({'strategy': swarm_network_strategy}, swarm_network_ingress or {}) }}"
swarm_network_gwbridge_args: >-
  {{ (swarm_network_connection or {}) | combine(
       swarm_network_shared_args,
       {'strategy': swarm_network_gwbridge_strategy, 'restart_command': swarm_network_restart_command, 'state_dir': swarm_network_state_dir},
       {'keep_ports': swarm_network_strategy == 'detour'},
       {'daemon_config': swarm_network_daemon_config, 'restart_containers': swarm_network_renumbers | bool},
       swarm_network_gwbridge or {}, swarm_network_gwbridge_overrides or {}) }}
swarm_network_turn_args: "{{ swarm_network_gwbridge_args | dict2items | selectattr('key', 'in', swarm_network_turn_keys) | items2dict }}"
swarm_network_turn_keys: "{{ (swarm_network_connection or {}) | list
  + ['docker_host', 'restart_command', 'state_dir', 'daemon_config', 'unlock_key', 'wait_timeout'] }}"

# The results of the hosts in swarm_network_asked, and what the engine needs of them.
swarm_network_results: "{{ swarm_network_asked | map('extract', hostvars, 'swarm_network_result') | list }}"
swarm_network_new_answers: "{{ swarm_network_asked
  | zip(swarm_network_results | map(attribute='reply', default=''), swarm_network_results | map(attribute='msg', default=''))
  | map('zip', ['host', 'reply', 'msg']) | map('list') | map('items2dict', key_name=1, value_name=0) | list }}"
swarm_network_is_due: "{{ swarm_network_turns | length > 0 and swarm_network_turns[0].part <= swarm_network_part | int }}"

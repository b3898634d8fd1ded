---
swarm_network_shared_args:
  wait_timeout: "{{ swarm_network_wait_timeout }}"
  reserved_subnets: "{{ swarm_network_reserved_subnets }}"
  pool: "{{ swarm_network_pool }}"
swarm_network_renumbers: "{{ true if (swarm_network_pool and swarm_network_reserved_subnets) or swarm_network_mtu else false }}"
swarm_network_renumber_args:
  reserved_subnets: "{{ swarm_network_reserved_subnets }}"
  pool: "{{ swarm_network_pool }}"
  mtu: "{{ swarm_network_mtu }}"
  accept: "{{ swarm_network_accept }}"
  networks: "{{ swarm_network_overlays }}"
  strategy: "{{ swarm_network_strategy }}"
  apply_plan: "{{ lookup('ansible.builtin.file', swarm_network_apply_plan | expanduser | realpath) if swarm_network_apply_plan else '' }}"
swarm_network_ingress_args: "{{ swarm_network_shared_args | combine({'strategy': swarm_network_strategy}, swarm_network_ingress or {}) }}"
swarm_network_gwbridge_args: >-
  {{ (swarm_network_connection or {}) | combine(
       swarm_network_shared_args,
       {'strategy': swarm_network_gwbridge_strategy, 'restart_command': swarm_network_restart_command, 'state_dir': swarm_network_state_dir},
       {'keep_ports': swarm_network_strategy == 'detour', 'swarm_mtu': swarm_network_mtu if swarm_network_check_paths | bool else ''},
       {'daemon_config': swarm_network_daemon_config, 'restart_containers': swarm_network_renumbers | bool},
       swarm_network_gwbridge or {}, swarm_network_gwbridge_overrides or {}) }}
swarm_network_turn_args: "{{ swarm_network_gwbridge_args | dict2items | selectattr('key', 'in', swarm_network_turn_keys) | items2dict }}"
swarm_network_turn_keys: "{{ (swarm_network_connection or {}) | list
  + ['docker_host', 'restart_command', 'state_dir', 'daemon_config', 'unlock_key', 'wait_timeout'] }}"

swarm_network_goal:
  ingress: "{{ swarm_network_ingress_args if swarm_network_manage_ingress | bool else omit }}"
  renumber: "{{ swarm_network_renumber_args }}"
  plan_file: "{{ swarm_network_apply_plan or '' }}"
  plan_only: "{{ swarm_network_save_plan is truthy }}"
  check_traffic: "{{ swarm_network_check_traffic }}"
  check_paths: "{{ swarm_network_check_paths }}"

# The hosts that --limit or serial leaves out. If the play has no manager, one of them leads it.
swarm_network_stand_ins: "{{ (groups.swarm_managers | default([]) or groups[swarm_hosts | default('swarm')] | default([]))
  | reject('in', ansible_play_batch) | list }}"

# The saved plan, or else the way back.
swarm_network_time: "{{ swarm_network_outcome.saved_plan.made_at | replace(':', '') }}"
swarm_network_file: "{{ (swarm_network_save_plan or swarm_network_way_back) | replace('{time}', swarm_network_time) | expanduser | realpath }}"
swarm_network_has_way_back: "{{ 'way_back' in swarm_network_outcome and swarm_network_way_back is truthy and not ansible_check_mode }}"

---
swarm_network_shared_args:
  wait_timeout: "{{ swarm_network_wait_timeout }}"
  reserved_subnets: "{{ swarm_network_reserved_subnets }}"
  pool: "{{ swarm_network_pool }}"

# The engine works out what follows from these.
swarm_network_role:
  action: "{{ swarm_network_action | default('converge') }}"
  strategy: "{{ swarm_network_strategy }}"
  mtu: "{{ swarm_network_mtu }}"
  reserved_subnets: "{{ swarm_network_reserved_subnets }}"
  pool: "{{ swarm_network_pool }}"
  overlays: "{{ swarm_network_overlays }}"
  manage_ingress: "{{ swarm_network_manage_ingress | bool }}"
  check_paths: "{{ swarm_network_check_paths }}"
  save_plan: "{{ swarm_network_save_plan or '' }}"
  apply_plan: "{{ swarm_network_apply_plan or '' }}"
  way_back: "{{ swarm_network_way_back or '' }}"
  max_unavailable: "{{ swarm_network_max_unavailable }}"
  before_node: "{{ swarm_network_before_node or '' }}"
  after_node: "{{ swarm_network_after_node or '' }}"
  forecast: "{{ ansible_check_mode }}"
  needs_goal: "{{ swarm_network_needs_goal | default(false) }}"

swarm_network_node_args:
  strategy: "{{ swarm_network_gwbridge_strategy }}"
  restart_command: "{{ swarm_network_restart_command }}"
  state_dir: "{{ swarm_network_state_dir }}"
  daemon_config: "{{ swarm_network_daemon_config }}"
  role: "{{ swarm_network_role }}"

swarm_network_host_args: >-
  {{ (swarm_network_connection or {})
     | combine(swarm_network_shared_args, swarm_network_node_args, swarm_network_gwbridge or {}, swarm_network_gwbridge_overrides or {}) }}

swarm_network_goal:
  role: "{{ swarm_network_role }}"
  ingress: "{{ swarm_network_shared_args | combine({'strategy': swarm_network_strategy}, swarm_network_ingress or {}) }}"
  renumber:
    reserved_subnets: "{{ swarm_network_reserved_subnets }}"
    pool: "{{ swarm_network_pool }}"
    mtu: "{{ swarm_network_mtu }}"
    move_default_pool: "{{ swarm_network_move_default_pool }}"
    accept: "{{ swarm_network_accept }}"
    networks: "{{ swarm_network_overlays }}"
    exclude: "{{ swarm_network_exclude }}"
    only_nodes: "{{ swarm_network_only_nodes }}"
    max_nodes: "{{ swarm_network_max_nodes }}"
    rebalance: "{{ swarm_network_rebalance }}"
    strategy: "{{ swarm_network_strategy }}"
  findings: "{{ swarm_network_findings | default([]) }}"
  plan_file: "{{ swarm_network_apply_plan or '' }}"
  check_traffic: "{{ swarm_network_check_traffic }}"
  check_paths: "{{ swarm_network_check_paths }}"

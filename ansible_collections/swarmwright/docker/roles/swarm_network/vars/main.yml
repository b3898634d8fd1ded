---
swarm_network_mappings:
  swarm_network_ingress: "{{ swarm_network_ingress }}"
  swarm_network_gwbridge: "{{ swarm_network_gwbridge }}"
  swarm_network_gwbridge_overrides: "{{ swarm_network_gwbridge_overrides }}"
  swarm_network_connection: "{{ swarm_network_connection }}"
swarm_network_misshapen: "{{ swarm_network_mappings | dict2items | selectattr('value') | rejectattr('value', 'mapping') | map(attribute='key') | list }}"

swarm_network_common_args: "{{ (swarm_network_connection or {}) | combine({'wait_timeout': swarm_network_wait_timeout}) }}"
swarm_network_ingress_args: >-
  {{ swarm_network_common_args | combine(
       {'strategy': swarm_network_strategy, 'reserved_subnets': swarm_network_reserved_subnets, 'run_id': swarm_network_run_id},
       (swarm_network_ingress or {}) if swarm_network_manage_ingress | bool else {}) }}
swarm_network_gwbridge_args: >-
  {{ swarm_network_common_args | combine(
       {'strategy': swarm_network_gwbridge_strategy, 'reserved_subnets': swarm_network_reserved_subnets, 'run_id': swarm_network_run_id,
        'restart_command': swarm_network_restart_command, 'state_dir': swarm_network_state_dir},
       swarm_network_gwbridge or {}, swarm_network_gwbridge_overrides or {}) }}

swarm_network_hostvars: "{{ ansible_play_batch | map('extract', hostvars) }}"
swarm_network_surveyed: "{{ swarm_network_hostvars | selectattr('swarm_network_survey.report', 'defined') }}"
swarm_network_reports: "{{ swarm_network_surveyed | map(attribute='swarm_network_survey.report') | list }}"
swarm_network_is_surveyed: "{{ swarm_network_survey.report is defined }}"
swarm_network_acts: "{{ inventory_hostname == swarm_network_managers[0] }}"
swarm_network_on_manager: "{{ hostvars[swarm_network_managers[0]] }}"

# For a task on a manager about the node whose variables are in swarm_network_node.
swarm_network_node_settings: "{{ (swarm_network_node.swarm_network_gwbridge | default(swarm_network_gwbridge) or {})
  | combine(swarm_network_node.swarm_network_gwbridge_overrides | default(swarm_network_gwbridge_overrides) or {}) }}"
swarm_network_drain_args: "{{ swarm_network_common_args | combine(swarm_network_drain_settings) }}"
swarm_network_drain_settings:
  run_id: "{{ swarm_network_run_id }}"
  node_id: "{{ swarm_network_node.swarm_network_diagnosis.node_id }}"
  strategy: "{{ swarm_network_node.swarm_network_diagnosis.strategy }}"
  allow_downtime: "{{ swarm_network_node_settings.allow_downtime | default(false) }}"

# The refusals of swarm_ingress that rebuilding a broken node first may lift.
swarm_network_curable_codes: [ghost_ingress, broken_gwbridge, other_work_unfinished, node_not_ready, foreign_node]

---
- name: Diagnose | Check each node's bridge, and what its rebuild would meet there
  swarmwright.docker.swarm_gwbridge:
    stage: prepare
    ingress_id: "{{ swarm_network_ingress_id or 'none' }}"
  module_defaults:
    swarmwright.docker.swarm_gwbridge: "{{ swarm_network_gwbridge_args }}"
  check_mode: true
  when: swarm_network_is_surveyed
  register: swarm_network_diagnosis
  any_errors_fatal: true

# Unfinished work on another node, or on the ingress network, is finished before this node's turn.
- name: Diagnose | Check on a manager that each of those nodes can be drained
  swarmwright.docker.swarm_gwbridge:
    stage: drain
  module_defaults:
    swarmwright.docker.swarm_gwbridge: "{{ swarm_network_drain_args }}"
  vars:
    swarm_network_node: "{{ hostvars[item] }}"
  check_mode: true
  loop: "{{ swarm_network_hostvars | selectattr('swarm_network_diagnosis.disruptive', 'defined') | selectattr('swarm_network_diagnosis.disruptive')
            | map(attribute='inventory_hostname') | list }}"
  when: swarm_network_acts
  register: swarm_network_drainable
  failed_when: swarm_network_drainable.code is defined and swarm_network_drainable.obstacles | default([swarm_network_drainable])
    | map(attribute='code') | reject('in', ['other_work_unfinished', 'manager_needed']) | list | length > 0
  any_errors_fatal: true

- name: "Diagnose | Order those nodes: unfinished work, workers, managers, the leader"
  ansible.builtin.set_fact:
    swarm_network_affected: "{{ swarm_network_order }}"
    swarm_network_urgent: "{{ swarm_network_order | select('in', swarm_network_needy) | list }}"
  vars:
    swarm_network_changing: "{{ swarm_network_hostvars | selectattr('swarm_network_diagnosis.changed') }}"
    swarm_network_names: "{{ swarm_network_changing | map(attribute='inventory_hostname') | list }}"
    swarm_network_leader: "{{ swarm_network_on_manager.swarm_network_drainable.results | default([])
      | selectattr('leader', 'defined') | selectattr('leader') | map(attribute='item') | list }}"
    swarm_network_needy: "{{ swarm_network_changing | rejectattr('swarm_network_diagnosis.reasons', 'subset', ['settings', 'forced', 'missing'])
      | map(attribute='inventory_hostname') | list }}"
    swarm_network_order: >-
      {{ (swarm_network_changing | selectattr('swarm_network_diagnosis.unfinished', 'defined') | map(attribute='inventory_hostname') | list
          + swarm_network_names | reject('in', swarm_network_managers) | list
          + swarm_network_names | reject('in', swarm_network_leader) | list
          + swarm_network_leader) | unique(case_sensitive=true) | list }}
  run_once: true # noqa: run-once[task]

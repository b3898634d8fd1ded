---
- name: Plan | Plan the ingress network on a manager
  swarmwright.docker.swarm_ingress:
    node_reports: "{{ swarm_network_reports }}"
  module_defaults:
    swarmwright.docker.swarm_ingress: "{{ swarm_network_ingress_args }}"
  check_mode: true
  when: swarm_network_acts
  register: swarm_network_plan
  changed_when: swarm_network_manage_ingress | bool and swarm_network_plan.changed | default(false)
  # A refusal is judged below, once it is known whether a rebuild will lift it.
  failed_when: swarm_network_plan.code is defined and swarm_network_plan.network_id is undefined
  any_errors_fatal: true

- name: Plan | Find the nodes whose bridge needs work
  ansible.builtin.import_tasks: diagnose.yml
  vars:
    swarm_network_ingress_id: "{{ swarm_network_on_manager.swarm_network_plan.network_id }}"

- name: Plan | Refuse what cannot be done
  ansible.builtin.fail:
    msg: "{{ swarm_network_plan.msg }}"
  vars:
    swarm_network_codes: "{{ swarm_network_plan.obstacles | default([swarm_network_plan]) | map(attribute='code') | list }}"
  when:
    - swarm_network_plan.code is defined
    - swarm_network_manage_ingress | bool
    - swarm_network_urgent | length == 0 or swarm_network_codes is not subset(swarm_network_curable_codes)
  any_errors_fatal: true

- name: Plan | Refuse while a host cannot be checked
  ansible.builtin.fail:
    msg: "{{ inventory_hostname }} cannot be checked, so nothing was changed. {{ swarm_network_survey.msg }}"
  when: not swarm_network_is_surveyed and swarm_network_on_manager.swarm_network_plan.unfinished is undefined
  any_errors_fatal: true

- name: Plan | Show the steps
  ansible.builtin.debug:
    msg: "{{ swarm_network_steps }}"
  vars:
    swarm_network_steps: >-
      {{ ((swarm_network_plan.plan | default([]) if swarm_network_manage_ingress | bool else [])
          + swarm_network_diagnosis.plan | default([])) | map(attribute='step') | list }}
  when: swarm_network_steps | length > 0

---
- name: Apply | Note which published ports answer on each node
  swarmwright.docker.swarm_traffic_check:
    ports: "{{ swarm_network_on_manager.swarm_network_plan.published_ports }}"
  module_defaults:
    swarmwright.docker.swarm_traffic_check: "{{ swarm_network_common_args }}"
  when:
    - swarm_network_check_traffic | bool
    - swarm_network_on_manager.swarm_network_plan.published_ports | length > 0
    - swarm_network_survey.report.state | default('') == 'active'
  register: swarm_network_traffic
  any_errors_fatal: true

- name: Apply | Forget the nodes that an earlier use of this role rebuilt
  ansible.builtin.set_fact:
    swarm_network_rebuilt: []
    swarm_network_current_ingress: "{{ swarm_network_on_manager.swarm_network_plan.network_id }}"

# Unfinished work on the ingress network holds the lock, and has ports withdrawn, so it goes first.
- name: Apply | Repair broken nodes, which would stop the ingress network from being replaced
  ansible.builtin.include_tasks: rebuild.yml
  loop: "{{ swarm_network_urgent }}"
  loop_control:
    loop_var: swarm_network_target
  when: swarm_network_on_manager.swarm_network_plan.unfinished is undefined or swarm_network_on_manager.swarm_network_plan.plan | default([]) | length == 0
    or swarm_network_on_manager.swarm_network_plan.code is defined

- name: Apply | Survey the repaired nodes
  ansible.builtin.include_tasks: survey.yml
  when: swarm_network_rebuilt | length > 0

- name: Apply | Converge the ingress network
  ansible.builtin.include_tasks: ingress.yml
  when: swarm_network_manage_ingress | bool and (swarm_network_on_manager.swarm_network_plan is changed or swarm_network_rebuilt | length > 0)

- name: Apply | Rebuild the affected nodes, one at a time
  ansible.builtin.include_tasks: rebuild.yml
  loop: "{{ swarm_network_affected | reject('in', swarm_network_rebuilt) | list }}"
  loop_control:
    loop_var: swarm_network_target

- name: Apply | Prove that each port that answered still does
  swarmwright.docker.swarm_traffic_check:
    ports: "{{ swarm_network_traffic.answered }}"
    must_answer: true
  module_defaults:
    swarmwright.docker.swarm_traffic_check: "{{ swarm_network_common_args }}"
  when: swarm_network_traffic.answered | default([]) | length > 0

- name: Apply | Say where traffic was not checked
  ansible.builtin.debug:
    msg: "Traffic was not checked on {{ inventory_hostname }}:
      {{ 'before the change, nothing answered there on ' ~ swarm_network_silent | join(', ') if swarm_network_traffic.checked else 'its kernel has no IPVS' }}."
  vars:
    swarm_network_silent: "{{ swarm_network_on_manager.swarm_network_plan.published_ports | reject('in', swarm_network_traffic.answered) | list }}"
  when: swarm_network_traffic.answered is defined and swarm_network_silent | length > 0

- name: Apply | Fail for a host that could not be checked
  ansible.builtin.fail:
    msg: "The unfinished work is finished, but {{ inventory_hostname }} could not be checked. Run this again once it answers. {{ swarm_network_survey.msg }}"
  when: not swarm_network_is_surveyed

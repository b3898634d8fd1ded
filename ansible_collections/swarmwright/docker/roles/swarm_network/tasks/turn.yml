---
- name: Turn | {{ swarm_network_turns[0].step }}
  swarmwright.docker.swarm_converge:
    host: "{{ inventory_hostname }}"
    run_key: "{{ swarm_network_run_key }}"
    handover: "{{ swarm_network_outcome.handover | default(omit) }}"
    answers: "{{ swarm_network_answers }}"
    ingress: "{{ swarm_network_ingress_args if swarm_network_manage_ingress | bool else omit }}"
    renumber: "{{ omit if 'handover' in swarm_network_outcome else swarm_network_renumber_args }}"
    plan_only: "{{ swarm_network_save_plan is truthy }}"
    check_traffic: "{{ swarm_network_check_traffic }}"
    check_paths: "{{ swarm_network_check_paths }}"
  module_defaults:
    swarmwright.docker.swarm_converge: "{{ swarm_network_turn_args }}"
  when: inventory_hostname in swarm_network_turns[0].hosts
  register: swarm_network_result
  ignore_errors: true
  ignore_unreachable: true

# A result with "next" replaces the queue of turns. Any other is an answer, which the next in the queue is given.
- name: Note who comes next
  ansible.builtin.set_fact:
    swarm_network_outcome: "{{ swarm_network_results[0] if swarm_network_leads else swarm_network_outcome }}"
    swarm_network_turns: "{{ swarm_network_results[0].next if swarm_network_leads else swarm_network_turns[1:] }}"
    swarm_network_answers: "{{ [] if swarm_network_leads else swarm_network_answers + swarm_network_new_answers }}"
  vars:
    swarm_network_asked: "{{ swarm_network_turns[0].hosts }}"
    swarm_network_leads: "{{ 'next' in swarm_network_results[0] }}"
  run_once: true # noqa: run-once[task]

- name: Take the next turn
  ansible.builtin.include_tasks: turn.yml
  when: swarm_network_is_due

---
- name: Refuse settings that are not a mapping
  ansible.builtin.fail:
    msg: >-
      {{ swarm_network_misshapen | join(' and ') }} must be a mapping of options, such as {subnet: 10.40.0.0/22}.
      On the command line, give all the variables as JSON or in a file. Nothing was changed.
  when: swarm_network_misshapen | length > 0
  any_errors_fatal: true

# Here and in every turn, a host that fails stays in the play: the engine decides what that means.
- name: Survey each node
  swarmwright.docker.swarm_gwbridge:
    stage: survey
    host: "{{ inventory_hostname }}"
  module_defaults:
    swarmwright.docker.swarm_gwbridge: "{{ swarm_network_gwbridge_args }}"
  register: swarm_network_result
  ignore_errors: true
  ignore_unreachable: true

- name: Gather the surveys for a manager
  ansible.builtin.set_fact:
    swarm_network_run_key: "{{ lookup('ansible.builtin.password', '/dev/null', chars=['hexdigits'], length=40) }}"
    swarm_network_answers: "{{ swarm_network_new_answers }}"
    swarm_network_turns: "{{ swarm_network_results | selectattr('next', 'defined') | map(attribute='next') | flatten or [swarm_network_anyone] }}"
    swarm_network_outcome: {}
  vars:
    swarm_network_asked: "{{ ansible_play_batch }}"
    swarm_network_anyone: {hosts: ["{{ inventory_hostname }}"], step: Plan, part: -1}
  no_log: true
  run_once: true # noqa: run-once[task]

- name: Plan
  ansible.builtin.import_tasks: part.yml
  vars:
    swarm_network_part: -1

- name: Show the plan
  ansible.builtin.debug:
    msg: "{{ swarm_network_outcome.plan | map(attribute='step') | list }}"
  when: swarm_network_outcome.plan | length > 0
  run_once: true # noqa: run-once[task]

- name: Save the plan, or the way back
  ansible.builtin.include_tasks: save.yml
  when: swarm_network_save_plan is truthy or ('way_back' in swarm_network_outcome and swarm_network_way_back is truthy and not ansible_check_mode)
  run_once: true # noqa: run-once[task]

# Ansible has no open-ended loop, and includes cannot nest without end. So turns nest only within one part of the plan.
- name: Carry the plan out
  ansible.builtin.include_tasks: part.yml
  loop: "{{ range(swarm_network_outcome.parts | default(0)) | list }}"
  loop_control:
    loop_var: swarm_network_part

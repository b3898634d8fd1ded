---
- name: "{{ 'Survey the nodes, and plan' if swarm_network_part | int < 0 else 'Carry the plan out' }}" # noqa: name[template]
  swarmwright.docker.turns:
    run_key: "{{ swarm_network_run_key }}"
    part: "{{ swarm_network_part }}"
    stand_ins: "{{ swarm_network_stand_ins }}"
    host: "{{ inventory_hostname }}"
    survey: "{{ swarm_network_gwbridge_args }}"
    turn: "{{ swarm_network_turn_args }}"
    goal: "{{ swarm_network_goal }}"

- name: See how the run stands
  swarmwright.docker.turns:
    run_key: "{{ swarm_network_run_key }}"
    part: "{{ swarm_network_part }}"
    stand_ins: "{{ swarm_network_stand_ins }}"
    check: true
  register: swarm_network_outcome
  run_once: true # noqa: run-once[task]
  any_errors_fatal: true

- name: Take any turns that had to wait
  ansible.builtin.include_tasks: more.yml
  when: swarm_network_outcome.is_due

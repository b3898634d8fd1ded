---
- name: Ask a manager outside the play
  swarmwright.docker.turns:
    run_key: "{{ swarm_network_run_key }}"
    part: "{{ swarm_network_part }}"
    stand_ins: "{{ swarm_network_stand_ins }}"
    host: "{{ swarm_network_outcome.stand_in }}"
    turn: "{{ swarm_network_turn_args | combine(hostvars[swarm_network_outcome.stand_in].swarm_network_connection | default({}, true)) }}"
    goal: "{{ swarm_network_goal }}"
  delegate_to: "{{ swarm_network_outcome.stand_in or inventory_hostname }}"
  when: swarm_network_outcome.stand_in != ''
  run_once: true # noqa: run-once[task]

- name: Take the next turns
  ansible.builtin.include_tasks: turns.yml

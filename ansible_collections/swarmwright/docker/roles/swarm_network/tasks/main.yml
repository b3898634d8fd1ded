---
- name: Plan
  tags: [swarm_network, swarm_network_plan, swarm_network_apply]
  block:
    - name: Check the names of the variables
      swarmwright.docker.variables:
        swarm_network_ingress: "{{ swarm_network_ingress }}"
        swarm_network_gwbridge: "{{ swarm_network_gwbridge }}"
        swarm_network_gwbridge_overrides: "{{ swarm_network_gwbridge_overrides }}"
        swarm_network_connection: "{{ swarm_network_connection }}"
      run_once: true # noqa: run-once[task]

    # The action reaches every host by itself, and templates "survey" and "turn" for each.
    - name: Survey the nodes, and plan
      swarmwright.docker.dispatch:
        survey: "{{ swarm_network_gwbridge_args }}"
        turn: "{{ swarm_network_turn_args }}"
        goal: "{{ swarm_network_goal }}"
        stand_ins: "{{ swarm_network_stand_ins }}"
      register: swarm_network_outcome
      run_once: true # noqa: run-once[task]
      any_errors_fatal: true

    - name: Save the plan, or the way back
      ansible.builtin.include_tasks: save.yml
      when: swarm_network_save_plan is truthy or swarm_network_has_way_back | bool
      run_once: true # noqa: run-once[task]

- name: Carry the plan out
  tags: [swarm_network, swarm_network_apply]
  swarmwright.docker.dispatch:
    planned: "{{ swarm_network_outcome.planned }}"
    turn: "{{ swarm_network_turn_args }}"
    way_back: "{{ swarm_network_file if swarm_network_has_way_back | bool else '' }}"
  register: swarm_network_outcome
  run_once: true # noqa: run-once[task]
  any_errors_fatal: true

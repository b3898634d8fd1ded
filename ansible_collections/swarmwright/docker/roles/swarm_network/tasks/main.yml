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

    - name: Make a key for this run
      ansible.builtin.set_fact:
        swarm_network_run_key: "{{ lookup('ansible.builtin.password', '/dev/null', chars=['hexdigits'], length=40) }}"
      no_log: true
      run_once: true # noqa: run-once[task]

    - name: Survey the nodes, and plan
      ansible.builtin.import_tasks: turns.yml
      vars:
        swarm_network_part: -1

    - name: Save the plan, or the way back
      ansible.builtin.include_tasks: save.yml
      when: swarm_network_save_plan is truthy or ('way_back' in swarm_network_outcome and swarm_network_way_back is truthy and not ansible_check_mode)
      run_once: true # noqa: run-once[task]

- name: Apply
  tags: [swarm_network, swarm_network_apply]
  block:
    - name: Go on if there is work
      ansible.builtin.include_tasks: turns.yml
      loop: "{{ swarm_network_outcome.rounds }}"
      loop_control:
        loop_var: swarm_network_part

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

    # The action reaches every host by itself, and templates "each_host" for each.
    - name: Survey the nodes, and plan
      swarmwright.docker.dispatch:
        each_host: "{{ swarm_network_host_args }}"
        goal: "{{ swarm_network_goal }}"
        group: "{{ swarm_hosts | default('swarm') }}"
      register: swarm_network_outcome
      run_once: true # noqa: run-once[task]
      any_errors_fatal: true

    - name: Save the plan, or the way back
      ansible.builtin.include_tasks: save.yml
      when: swarm_network_outcome.to_save is defined
      run_once: true # noqa: run-once[task]

- name: Stop at each node for the operator's own tasks
  tags: [swarm_network, swarm_network_apply]
  ansible.builtin.include_tasks:
    file: hook.yml
    apply:
      tags: [swarm_network, swarm_network_apply]
  loop: "{{ swarm_network_outcome.hooks | default([]) }}"
  loop_control:
    loop_var: swarm_network_hook
    label: "{{ swarm_network_hook.name }}"

- name: Carry the plan out
  tags: [swarm_network, swarm_network_apply]
  swarmwright.docker.dispatch:
    planned: "{{ swarm_network_outcome.planned }}"
    each_host: "{{ swarm_network_host_args }}"
  register: swarm_network_outcome
  run_once: true # noqa: run-once[task]
  any_errors_fatal: true

---
- name: Look at the swarm
  tags: [swarm_audit]
  module_defaults:
    group/swarmwright.docker.docker: "{{ swarm_audit_connection }}"
    swarmwright.docker.swarm_network_info:
      system_labels: "{{ swarm_audit_system_labels or omit }}"
      reserved_subnets: "{{ swarm_audit_reserved_subnets }}"
      pool: "{{ swarm_audit_pool }}"
      accept: "{{ swarm_network_accept | default([], true) }}"
      allow_downtime: "{{ swarm_network_gwbridge.allow_downtime | default(false) }}"
      daemon_config: "{{ swarm_network_daemon_config | default(omit) }}"
  block:
    - name: Check the names of the variables
      swarmwright.docker.variables:
      run_once: true  # noqa: run-once[task]

    - name: Survey the nodes
      ansible.builtin.import_tasks: survey.yml

    - name: Probe the paths
      ansible.builtin.import_tasks: probe.yml

    - name: Judge
      ansible.builtin.import_tasks: judge.yml

    - name: Confirm the faults that may pass
      ansible.builtin.include_tasks: confirm.yml
      when: swarm_audit_conclusion.doubtful is truthy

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

- name: Report
  tags: [swarm_audit]
  run_once: true  # noqa: run-once[task]
  block:
    - name: Share the result
      ansible.builtin.set_fact:
        swarm_audit_result: "{{ lookup('swarmwright.docker.registered', 'swarm_audit_judged', swarm_audit_plan.judge) }}"
        swarm_audit_findings: "{{ swarm_audit_conclusion.findings }}"

    - name: Write the page
      ansible.builtin.template:
        src: audit.html.j2
        dest: "{{ swarm_audit_report_path }}"
        mode: "0644"
      delegate_to: localhost
      become: false
      vars:
        ansible_become: false
      when: swarm_audit_report is truthy
      check_mode: false
      diff: false
      changed_when: false

    - name: Show the result
      ansible.builtin.debug:
        msg: "{{ lookup('ansible.builtin.template', 'table.txt.j2').splitlines() }}"

    - name: Fail on findings
      ansible.builtin.assert:
        that: swarm_audit_conclusion.failures is falsy
        fail_msg: "{{ swarm_audit_conclusion.failures | join(' ') }}"
        quiet: true

---
- name: Mend what the audit finds
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  tasks:
    - name: Audit
      ansible.builtin.import_role:
        name: swarmwright.docker.swarm_audit
        tasks_from: look

    - name: Repair
      ansible.builtin.import_role:
        name: swarmwright.docker.swarm_network
      vars:
        swarm_network_action: repair
        swarm_network_findings: "{{ swarm_audit_conclusion.findings }}"

    - name: Prove the repair
      when: swarm_network_outcome is changed and not ansible_check_mode
      block:
        - name: Audit again
          ansible.builtin.include_role:
            name: swarmwright.docker.swarm_audit
            tasks_from: look

        - name: Fail on findings that were to be mended
          run_once: true  # noqa: run-once[task]
          vars:
            still_found: "{{ swarm_audit_conclusion.findings | selectattr('id', 'in', swarm_network_outcome.mends) }}"
          ansible.builtin.assert:
            that: still_found is falsy
            fail_msg: "The repair has ended, but the audit still finds this: {{ still_found | map(attribute='msg') | join(' ') }}"
            quiet: true

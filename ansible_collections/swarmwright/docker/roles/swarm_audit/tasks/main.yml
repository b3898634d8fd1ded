---
- name: Look at the swarm
  ansible.builtin.import_tasks: look.yml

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

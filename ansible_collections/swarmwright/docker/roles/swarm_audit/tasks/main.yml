---
- name: Check the names of the variables
  tags: [swarm_audit]
  swarmwright.docker.variables:
  run_once: true  # noqa: run-once[task]

- name: Check the settings
  tags: [swarm_audit]
  run_once: true  # noqa: run-once[task]
  ansible.builtin.assert:
    that: swarm_audit_fail_on in swarm_audit_failing
    fail_msg: swarm_audit_fail_on must be never, error or warning.
    quiet: true

- name: Look at the swarm
  tags: [swarm_audit]
  ansible.builtin.import_tasks: look.yml
  vars:
    swarm_audit_probes_now: "{{ swarm_audit_probe | bool }}"

# The nodes are read before the manager, so a swarm that is changing can look wrong for a moment.
- name: Confirm the faults that may pass
  tags: [swarm_audit]
  when:
    - swarm_audit_settle_time | int > 0
    - swarm_audit_result.findings | selectattr('may_pass') | list | length > 0
  block:
    - name: Remember the first look
      ansible.builtin.set_fact:
        swarm_audit_earlier: "{{ swarm_audit_result.findings | map(attribute='id') }}"

    - name: Let the swarm settle
      ansible.builtin.pause:
        seconds: "{{ swarm_audit_settle_time }}"

    - name: Look again
      ansible.builtin.include_tasks: look.yml
      vars:
        swarm_audit_probes_now: false

- name: Report
  tags: [swarm_audit]
  run_once: true  # noqa: run-once[task]
  vars:
    swarm_audit_seen: "{{ swarm_audit_result.findings }}"
  block:
    - name: Keep the findings that lasted
      ansible.builtin.set_fact:
        swarm_audit_findings: >-
          {{ swarm_audit_unread | map('combine', swarm_audit_unreachable) | list
             + swarm_audit_seen | reject('in', swarm_audit_passing) | list }}
      vars:
        swarm_audit_unreachable:
          code: node_unreachable
          severity: error
          remedy: Check that the host is up, that Ansible can reach it and that Docker runs there.
        swarm_audit_passing: >-
          {{ swarm_audit_seen | selectattr('may_pass')
             | rejectattr('id', 'in', swarm_audit_earlier | default(swarm_audit_seen | map(attribute='id') | list)) }}

    - name: Write the page
      ansible.builtin.template:
        src: audit.html.j2
        dest: "{{ swarm_audit_report_path }}"
        mode: "0644"
      delegate_to: localhost
      become: false
      vars:
        ansible_become: false
      when: swarm_audit_report | default('', true) | length > 0
      check_mode: false
      diff: false
      changed_when: false

    - name: Show the result
      ansible.builtin.debug:
        msg: "{{ lookup('ansible.builtin.template', 'table.txt.j2').splitlines() }}"

    - name: Fail on findings
      ansible.builtin.assert:
        that: swarm_audit_fatal | length == 0
        fail_msg: "{{ swarm_audit_fatal | map(attribute='msg') | join(' ') }}"
        quiet: true
      vars:
        swarm_audit_fatal: "{{ swarm_audit_findings | selectattr('severity', 'in', swarm_audit_failing[swarm_audit_fail_on]) }}"

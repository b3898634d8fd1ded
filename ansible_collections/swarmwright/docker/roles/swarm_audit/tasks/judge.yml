---
- name: Judge the surveys
  swarmwright.docker.swarm_network_info:
    surveys: "{{ query('swarmwright.docker.registered', 'swarm_audit_own.survey', swarm_audit_plan.witnesses) }}"
    probes: "{{ query('swarmwright.docker.registered', 'swarm_audit_collected.probe', ansible_play_hosts) }}"
    expected_nodes: "{{ swarm_audit_expected_nodes }}"
    settle_time: 0
  when: inventory_hostname == swarm_audit_plan.judge
  register: swarm_audit_judged
  any_errors_fatal: true

- name: Weigh the findings
  run_once: true  # noqa: run-once[task]
  delegate_to: "{{ swarm_audit_plan.judge }}"
  swarmwright.docker.swarm_audit_plan:
    hosts: "{{ ansible_play_hosts }}"
    is_manager: "{{ swarm_audit_read }}"
    errors: "{{ swarm_audit_errors }}"
    fail_on: "{{ swarm_audit_fail_on }}"
    ignore: "{{ swarm_audit_ignore or [] }}"
    settle_time: "{{ swarm_audit_settle_time }}"
    findings: "{{ lookup('swarmwright.docker.registered', 'swarm_audit_judged', swarm_audit_plan.judge).findings }}"
    earlier: "{{ swarm_audit_to_confirm | default(omit) }}"
  register: swarm_audit_conclusion

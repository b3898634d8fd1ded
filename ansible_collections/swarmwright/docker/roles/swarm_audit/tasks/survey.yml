---
# A host that cannot be read is a finding, and must not end the audit.
- name: Survey each node
  swarmwright.docker.swarm_network_info:
    survey_only: true
    start_probe: "{{ swarm_audit_probe }}"
  register: swarm_audit_own
  failed_when: false
  ignore_unreachable: true

# Without one, the engine has nowhere to run.
- name: Make sure that some node was read
  run_once: true  # noqa: run-once[task]
  ansible.builtin.assert:
    that: swarm_audit_read | length > 0
    fail_msg: "{{ swarm_audit_errors.items() | map('join', ' could not be read: ') | join(' ') }}"
    quiet: true

- name: Choose the node that judges
  run_once: true  # noqa: run-once[task]
  delegate_to: "{{ swarm_audit_read | first }}"
  swarmwright.docker.swarm_audit_plan:
    hosts: "{{ ansible_play_hosts }}"
    is_manager: "{{ swarm_audit_read }}"
    fail_on: "{{ swarm_audit_fail_on }}"
  register: swarm_audit_plan

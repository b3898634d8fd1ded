---
swarm_audit_report_path: "{{ swarm_audit_report | expanduser | realpath }}"

# For each host that was read, whether it is a manager.
swarm_audit_read: "{{ lookup('swarmwright.docker.registered', 'swarm_audit_own.survey.report.manager', ansible_play_hosts, by_host=true) }}"
swarm_audit_errors: "{{ lookup('swarmwright.docker.registered', 'swarm_audit_own.msg', ansible_play_hosts, by_host=true) }}"

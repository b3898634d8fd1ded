---
swarm_audit_failing:
  never: []
  error: [error]
  warning: [error, warning]

swarm_audit_report_path: "{{ swarm_audit_report | expanduser | realpath }}"

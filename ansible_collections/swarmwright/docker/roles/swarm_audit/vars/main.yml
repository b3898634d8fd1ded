---
swarm_audit_failing:
  never: []
  error: [error]
  warning: [error, warning]

swarm_audit_report_path: "{{ swarm_audit_report | expanduser | realpath }}"

# Each host's part of the probe, after the first, second and third round.
swarm_audit_introductions: "{{ ansible_play_hosts | map('extract', hostvars, 'swarm_audit_own') | map(attribute='probe', default='') | select | list }}"
swarm_audit_sendings: "{{ ansible_play_hosts | map('extract', hostvars, 'swarm_audit_sent') | map(attribute='probe', default='') | select | list }}"
swarm_audit_probes: "{{ ansible_play_hosts | map('extract', hostvars, 'swarm_audit_collected') | map(attribute='probe', default='') | select | list }}"

---
swarm_audit_failing:
  never: []
  error: [error]
  warning: [error, warning]

swarm_audit_report_path: "{{ swarm_audit_report | expanduser | realpath }}"

# Each host's part of the probe, after the first, second and third round.
swarm_audit_introductions: >-
  {{ query('swarmwright.docker.registered', 'swarm_audit_own', ansible_play_hosts) | map(attribute='probe', default='') | select | list }}
swarm_audit_sendings: >-
  {{ query('swarmwright.docker.registered', 'swarm_audit_sent', ansible_play_hosts) | map(attribute='probe', default='') | select | list }}
swarm_audit_probes: >-
  {{ query('swarmwright.docker.registered', 'swarm_audit_collected', ansible_play_hosts) | map(attribute='probe', default='') | select | list }}

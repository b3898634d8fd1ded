---
# Each round's results go to the nodes that gave one. A host that fails is reported as not tested, and must not end the audit.
- name: Send packets to the other nodes
  swarmwright.docker.swarm_network_probe:
    probes: "{{ query('swarmwright.docker.registered', 'swarm_audit_own.probe', ansible_play_hosts) }}"
  when: swarm_audit_own.probe is defined
  register: swarm_audit_sent
  failed_when: false
  ignore_unreachable: true

- name: See which packets have arrived
  swarmwright.docker.swarm_network_probe:
    probes: "{{ query('swarmwright.docker.registered', 'swarm_audit_sent.probe', ansible_play_hosts) }}"
  when: swarm_audit_sent.probe is defined
  register: swarm_audit_collected
  failed_when: false
  ignore_unreachable: true

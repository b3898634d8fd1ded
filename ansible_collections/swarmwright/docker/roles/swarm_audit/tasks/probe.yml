---
# A host that fails here is reported as not tested, and must not end the audit.
- name: Send packets to the other nodes
  swarmwright.docker.swarm_network_probe:
    probes: "{{ swarm_audit_introductions }}"
  when: swarm_audit_own.probe is defined
  register: swarm_audit_sent
  failed_when: false
  ignore_unreachable: true

- name: See which packets have arrived
  swarmwright.docker.swarm_network_probe:
    probes: "{{ swarm_audit_sendings }}"
  when: swarm_audit_sent.probe is defined
  register: swarm_audit_collected
  failed_when: false
  ignore_unreachable: true

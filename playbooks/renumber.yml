---
- name: Move every network out of the reserved ranges, or to one MTU
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  roles:
    - role: swarmwright.docker.swarm_network
      swarm_network_needs_goal: true

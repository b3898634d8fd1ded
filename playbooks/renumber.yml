---
- name: Move every network out of the reserved ranges, or to one MTU
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  vars:
    swarm_network_needs_goal: true
  roles:
    - swarmwright.docker.swarm_network

---
- name: Put unfinished work back
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  vars:
    swarm_network_action: abort
  roles:
    - swarmwright.docker.swarm_network

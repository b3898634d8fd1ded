---
- name: Say who is at work on the swarm, and what is closed or stopped now
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  vars:
    swarm_network_action: status
  roles:
    - swarmwright.docker.swarm_network

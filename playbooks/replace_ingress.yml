---
- name: Converge the ingress network, then the bridges that need it
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  roles:
    - swarmwright.docker.swarm_network

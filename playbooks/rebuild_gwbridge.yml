---
- name: Rebuild docker_gwbridge on the nodes that need it
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  roles:
    - role: swarmwright.docker.swarm_network
      swarm_network_manage_ingress: false

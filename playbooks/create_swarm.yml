---
- name: Build a swarm from the groups swarm_managers and swarm_workers
  hosts: swarm_managers:swarm_workers
  gather_facts: false
  roles:
    - swarmwright.docker.swarm_cluster

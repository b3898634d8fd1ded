---
- name: Audit the swarm's networks
  hosts: swarm:swarm_managers:swarm_workers
  gather_facts: false
  roles:
    - swarmwright.docker.swarm_audit

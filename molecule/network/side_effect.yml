---
- name: Try the variations of the same task
  hosts: n1
  gather_facts: false
  module_defaults:
    swarmwright.docker.docker_network:
      driver: overlay
      driver_options:
        ingress: true
  tasks:
    - name: Add the swarm scope
      swarmwright.docker.docker_network:
        name: ingress
        scope: swarm
      register: scoped

    - name: Force it
      swarmwright.docker.docker_network:
        name: ingress
        force: true
      register: forced

    - name: Remove it
      swarmwright.docker.docker_network:
        name: ingress
        state: absent
      register: removed

    - name: List Docker's overlays
      ansible.builtin.command: docker network ls --quiet --filter driver=overlay
      changed_when: false
      register: overlays

    - name: Ask for it while it is missing
      swarmwright.docker.docker_network:
        name: ingress
      register: created

    - name: Expect each to have worked
      ansible.builtin.assert:
        that:
          - scoped is not changed
          - forced is changed
          - forced.network.Ingress
          - forced.network.Id != scoped.network.Id
          - removed is changed
          - overlays.stdout == ""
          - created is changed

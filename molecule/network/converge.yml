---
- name: Ask for the ingress network that the swarm already has
  hosts: n1
  gather_facts: false
  tasks:
    - name: Put `ingress` among the driver options
      swarmwright.docker.docker_network:
        state: present
        name: ingress
        driver: overlay
        driver_options:
          ingress: true
      register: asked

    - name: Expect no change, and a warning that names the real option
      ansible.builtin.assert:
        that:
          - asked is not changed
          - asked.network.Ingress
          - "'ingress: true' in asked.warnings | join"

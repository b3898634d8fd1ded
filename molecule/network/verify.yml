---
- name: Read the ingress network from every node's Docker
  hosts: swarm
  gather_facts: false
  tasks:
    - name: Inspect it until the node has joined
      ansible.builtin.command: docker network inspect ingress
      changed_when: false
      register: inspected
      until: "'ingress-sbox' in inspected.stdout"
      retries: 10
      delay: 1

    - name: Expect a real ingress network, without the misplaced option
      vars:
        network: "{{ inspected.stdout | from_json | first }}"
      ansible.builtin.assert:
        that:
          - network.Ingress
          - network.Driver == "overlay"
          - "'ingress' not in network.Options"

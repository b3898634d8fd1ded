---
- name: The traffic went through the new networks
  hosts: swarm
  gather_facts: false
  tasks:
    - name: Ask Docker
      ansible.builtin.command:
        argv: ["{{ lab }}", docker, "{{ lab_index }}", network, inspect, ingress, docker_gwbridge]
      delegate_to: localhost
      register: inspected
      changed_when: false

    - name: Ingress moved everywhere, and the bridge on n3 alone
      vars:
        subnets: "{{ inspected.stdout | from_json | map(attribute='IPAM.Config.0.Subnet') | list }}"
      ansible.builtin.assert:
        that:
          - subnets[0] == '10.40.0.0/22'
          - (subnets[1] == '10.41.0.0/24') == (inventory_hostname == 'n3')
        quiet: true

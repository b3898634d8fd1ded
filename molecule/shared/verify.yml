---
- name: Ask Docker itself, on every node
  hosts: swarm
  gather_facts: false
  tasks:
    - name: Inspect both networks
      ansible.builtin.command: docker network inspect ingress docker_gwbridge
      register: inspected
      changed_when: false

    - name: The node holds the new networks, with the ingress sandbox on both
      ansible.builtin.assert:
        that:
          - ingress.Ingress
          - ingress.IPAM.Config[0].Subnet == swarm_network_ingress.subnet
          - ingress.Options['com.docker.network.driver.mtu'] == '1400'
          - bridge.IPAM.Config[0].Subnet == expected_bridge
          - bridge.Options['com.docker.network.bridge.enable_icc'] == 'false'
          - "'ingress-sbox' in ingress.Containers"
          - "'ingress-sbox' in bridge.Containers"
        quiet: true
      vars:
        ingress: "{{ (inspected.stdout | from_json)[0] }}"
        bridge: "{{ (inspected.stdout | from_json)[1] }}"

- name: Compare the services and nodes with what they were
  hosts: swarm_managers[0]
  gather_facts: false
  tasks:
    - name: Record the state
      ansible.builtin.script: state.sh /root/after
      changed_when: false

    - name: Nothing differs
      ansible.builtin.command: diff /root/before /root/after
      changed_when: false

---
- name: Replace the ingress network
  ansible.builtin.import_playbook: ../../playbooks/replace_ingress.yml

- name: Check at once that every node serves the port
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Ask each node
      ansible.builtin.import_tasks: tasks/serving.yml

    - name: The role checked the traffic too
      ansible.builtin.assert:
        that: hostvars[item].swarm_network_outcome.answered[item] == [8080]
        quiet: true
      loop: "{{ groups.swarm }}"

---
- name: Fill the swarm
  ansible.builtin.import_playbook: ../shared/estate.yml

- name: Narrow the links
  hosts: swarm
  gather_facts: false
  tasks:
    - name: Set the MTU
      ansible.builtin.command: ip link set eth0 mtu 1400
      changed_when: true

- name: Save a plan
  ansible.builtin.import_playbook: ../../playbooks/renumber.yml
  vars:
    swarm_network_save_plan: "{{ plan_file }}"

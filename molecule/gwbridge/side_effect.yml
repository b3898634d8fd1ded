---
- name: Break one worker's bridge
  hosts: n2
  gather_facts: false
  tasks:
    - name: Disconnect the ingress sandbox
      ansible.builtin.command: docker network disconnect --force docker_gwbridge gateway_ingress-sbox
      changed_when: true

- name: Repair it
  ansible.builtin.import_playbook: ../../playbooks/rebuild_gwbridge.yml

---
- name: Destroy the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the nodes
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../../dev/lab/lab", down]
      changed_when: true

    - name: Take them out of Molecule's inventory
      ansible.builtin.file:
        path: "{{ lookup('env', 'MOLECULE_INVENTORY_FILE') | dirname }}/lab.yml"
        state: absent

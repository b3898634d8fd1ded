---
- name: Create the lab
  hosts: localhost
  gather_facts: false
  vars:
    lab: "{{ playbook_dir }}/../../dev/lab/lab"
  tasks:
    - name: Start the nodes
      ansible.builtin.command:
        argv: ["{{ lab }}", up, "{{ lookup('env', 'LAB_NODES') }}", "{{ lookup('env', 'LAB_MANAGERS') }}"]
      changed_when: true

    - name: Add them to Molecule's inventory
      ansible.builtin.copy:
        src: "{{ lookup('pipe', (lab | quote) ~ ' dir') }}/inventory{{ '-ssh' if lookup('env', 'LAB_SSH') == 'yes' else '' }}.yml"
        dest: "{{ lookup('env', 'MOLECULE_INVENTORY_FILE') | dirname }}/lab.yml"
        mode: "0644"

---
- name: Start watching the nodes that are to stay untouched
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Forget an earlier run
      ansible.builtin.file:
        path: "{{ molecule_ephemeral_directory }}/stop"
        state: absent

    - name: Start the client
      ansible.builtin.command:
        argv: "{{ client + ['watch', molecule_ephemeral_directory ~ '/stop', hostvars.n1.lab_address, hostvars.n2.lab_address] }}"
      async: 1800
      poll: 0
      register: watcher
      changed_when: false

- name: Ask for a new bridge on one node
  hosts: n3
  gather_facts: false
  tasks:
    - name: Set its subnet
      ansible.builtin.set_fact:
        swarm_network_gwbridge:
          subnet: 10.41.0.0/24

- name: Rebuild that bridge
  ansible.builtin.import_playbook: ../../playbooks/rebuild_gwbridge.yml

- name: Check that the other nodes never stopped serving
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the client
      ansible.builtin.copy:
        dest: "{{ molecule_ephemeral_directory }}/stop"
        content: ""
        mode: "0644"

    - name: Collect its counts
      ansible.builtin.async_status:
        jid: "{{ watcher.ansible_job_id }}"
      register: watched
      until: watched is finished
      retries: 90
      delay: 1

    - name: Every request was served
      ansible.builtin.assert:
        that:
          - item.value.errors == []
          - item.value.served >= 3
        quiet: true
      loop: "{{ watched.stdout | from_json | dict2items }}"

    - name: Check at once that the rebuilt node serves too
      ansible.builtin.import_tasks: tasks/serving.yml

---
- name: Start asking every node, five times a second
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Forget an earlier run
      ansible.builtin.file:
        path: "{{ molecule_ephemeral_directory }}/stop"
        state: absent

    - name: Start the client
      ansible.builtin.command:
        argv: "{{ client + ['watch', molecule_ephemeral_directory ~ '/stop'] + urls }}"
      async: 1800
      poll: 0
      register: watcher
      changed_when: false

- name: Replace the ingress network, and rebuild the bridge of n3
  ansible.builtin.import_playbook: ../../playbooks/replace_ingress.yml

- name: Check that no request failed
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
          - item.value.served >= 100
        quiet: true
      loop: "{{ watched.stdout | from_json | dict2items }}"

    - name: The role checked the traffic too
      ansible.builtin.assert:
        that: hostvars[item].swarm_network_outcome.answered[item] == [8080, 8081, 30000]
        quiet: true
      loop: "{{ groups.swarm }}"

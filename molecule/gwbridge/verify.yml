---
- name: Check the networks, services and node IDs
  ansible.builtin.import_playbook: ../shared/verify.yml

- name: Check the restarts
  hosts: swarm
  gather_facts: false
  tasks:
    - name: Read when this daemon restarted
      ansible.builtin.command: cat /root/restarts
      register: restarts
      changed_when: false

    - name: Read how many managers were reachable as this one went down
      ansible.builtin.command: cat /root/managers
      when: inventory_hostname in groups.swarm_managers
      register: reachable
      failed_when: reachable.stdout != '3'
      changed_when: false

    - name: Each daemon restarted once, the broken one once more; workers went first and the leader last
      ansible.builtin.assert:
        that:
          - restarts.stdout_lines | length == (4 if inventory_hostname == 'n4' else 2)
          - times == times | sort
        quiet: true
      vars:
        times: "{{ ['n4', 'n5', 'n2', 'n3', 'n1'] | map('extract', hostvars, ['restarts', 'stdout_lines']) | map('batch', 2) | map('first') | flatten }}"

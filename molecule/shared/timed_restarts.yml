---
- name: Record when each daemon restarts
  hosts: swarm
  gather_facts: false
  tasks:
    - name: Install a restart command that notes when the daemon went and came back
      ansible.builtin.copy:
        dest: /usr/local/bin/timed-restart
        mode: "0755"
        content: |
          #!/bin/sh -e
          date +%s >>/root/restarts
          docker node ls >/dev/null 2>&1 && docker node ls | grep -c -e Leader -e Reachable >>/root/managers
          systemctl restart docker
          date +%s >>/root/restarts

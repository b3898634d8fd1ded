---
- name: Ask each node's kernel and Docker
  hosts: swarm
  gather_facts: false
  tasks:
    - name: Make new networks, and list every address of every namespace and network
      ansible.builtin.shell: |
        set -e
        docker network create later >/dev/null
        {{ 'docker network create --driver overlay later-overlay >/dev/null; sleep 1' if inventory_hostname == 'n1' else '' }}
        ip -4 -o address
        for container in $(docker ps --quiet); do docker exec "$container" ip -4 -o address; done
        docker network ls --quiet --filter label=swarmwright.reserved >/root/placeholders
        docker network ls --quiet >/root/networks
        docker network inspect $(grep -vxFf /root/placeholders /root/networks)
      register: addresses
      changed_when: false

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

    - name: No address is reserved. Each daemon restarted once, workers first and the leader last
      ansible.builtin.assert:
        that:
          - addresses.stdout | regex_findall('\\b(?:10\\.0|172\\.(?:1[6-9]|2\\d|3[01]))\\.\\d+\\.\\d+') == []
          - addresses.stdout is search('docker0 +inet 100\\.80\\.')
          - restarts.stdout_lines | length == 2
          - times == times | sort
        quiet: true
      vars:
        times: "{{ ['n4', 'n5', 'n2', 'n3', 'n1'] | map('extract', hostvars, ['restarts', 'stdout_lines']) | flatten }}"

- name: Check what was carried across
  ansible.builtin.import_playbook: ../shared/carried.yml

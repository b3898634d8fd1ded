---
- name: Check the stacks
  hosts: swarm_managers[0]
  gather_facts: false
  tasks:
    - name: Deploying them again restarts no task
      ansible.builtin.shell: |
        set -e
        tasks() { docker service ps --quiet --filter desired-state=running shop_web blog_web >"$1" && sort -o "$1" "$1"; }
        tasks /root/tasks
        test "$(wc -l </root/tasks)" = 4
        sh -e /root/deploy
        sleep 2
        tasks /root/later
        diff /root/tasks /root/later
        test "$(docker network inspect --format '{{ "{{" }}.Labels.tier{{ "}}" }}' shop_back)" = data
      changed_when: false

- name: Check the standalone containers
  hosts: swarm_workers[0]
  gather_facts: false
  tasks:
    - name: Each runs and answers to its alias, and daemon.json has kept its other key
      ansible.builtin.shell: |
        set -e
        docker run --rm --network tools {{ lab_image }} wget -qO- -T 10 http://visitor/
        docker run --rm --network lan {{ lab_image }} wget -qO- -T 10 http://box/
        docker exec plain true
        grep max-size /etc/docker/daemon.json
        grep max-size /etc/docker/daemon.json.swarmwright-backup
      changed_when: false

- name: The audit is clean
  ansible.builtin.import_playbook: ../../playbooks/audit.yml
  vars:
    swarm_audit_fail_on: warning
    swarm_audit_report: ""

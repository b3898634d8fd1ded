---
- name: Deploy two stacks and an attachable overlay
  hosts: swarm_managers[0]
  gather_facts: false
  tasks:
    - name: Copy the stack file
      ansible.builtin.copy:
        src: stack.compose
        dest: /root/stack.yml
        mode: "0644"

    - name: Deploy
      ansible.builtin.shell: |
        set -e
        cat >/root/deploy <<EOF
        IMAGE={{ lab_image }} PORT=8080 docker stack deploy --detach --resolve-image never -c /root/stack.yml shop
        IMAGE={{ lab_image }} PORT=8081 docker stack deploy --detach --resolve-image never -c /root/stack.yml blog
        EOF
        sh -e /root/deploy
        docker network create --driver overlay --attachable tools
      changed_when: true

    - name: Wait until their tasks run
      ansible.builtin.command: docker service ls
      register: listed
      until: listed.stdout.count('2/2') == 2
      retries: 120
      delay: 1
      changed_when: false

- name: Give a worker standalone containers, a local bridge and a daemon.json
  hosts: swarm_workers[0]
  gather_facts: false
  tasks:
    - name: Start them
      ansible.builtin.shell: |
        set -e
        echo '{"log-opts": {"max-size": "1m"}}' >/etc/docker/daemon.json
        docker network create --subnet 172.30.0.0/24 lan
        run="docker run --detach --stop-timeout 0"
        $run --name guest --network tools --network-alias visitor {{ lab_image }} httpd -f -h /www
        $run --name fixed --network lan --ip 172.30.0.50 --network-alias box {{ lab_image }} httpd -f -h /www
        $run --name plain {{ lab_image }} httpd -f -h /www
      changed_when: true

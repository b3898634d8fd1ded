---
- name: Start services that publish ports, and record what Docker says before the change
  hosts: swarm_managers[0]
  gather_facts: false
  tasks:
    - name: Create the services
      ansible.builtin.command: >-
        docker service create --detach --no-resolve-image --stop-grace-period 0s {{ item }} {{ lab_image }} httpd -f -h /www
      loop:
        - --name web --replicas 3 --publish 8080:80 --publish 8053:53/udp
        - --name agent --mode global --publish 8081:80
        - --name auto --publish 80
      changed_when: true

    - name: Wait until their tasks run
      ansible.builtin.command: docker service ls --format '{{ "{{" }}.Replicas{{ "}}" }}'
      register: replicas
      until: replicas.stdout_lines | reject('match', '([1-9]\\d*)/\\1$') | list | length == 0
      retries: 120
      delay: 1
      changed_when: false

    - name: Record the state
      ansible.builtin.script: state.sh /root/before
      changed_when: true

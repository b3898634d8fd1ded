---
- name: Publish a service
  hosts: localhost
  gather_facts: false
  tasks:
    # With its only task on n2, the other nodes can answer through the mesh alone.
    - name: Create the service
      ansible.builtin.command: >-
        {{ lab | quote }} docker 1 service create --detach --no-resolve-image --name web --publish 8080:80
        --constraint node.hostname==n2 --stop-signal KILL {{ hostvars.n1.lab_image }} httpd -f -h /www
      changed_when: true

    - name: Wait until every node serves it
      ansible.builtin.command:
        argv: "{{ client + ['ready'] + groups.swarm | map('extract', hostvars, 'lab_address') | list }}"
      changed_when: false

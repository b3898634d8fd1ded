---
- name: Read the interfaces
  hosts: swarm
  gather_facts: false
  tasks:
    - name: List those of the node and of its containers, with a new network's
      ansible.builtin.shell: |
        set -e
        docker network create later >/dev/null
        ip -o link
        for container in $(docker ps --quiet); do docker exec "$container" ip -o link; done
        docker network inspect ingress
      register: links
      changed_when: false

    - name: Each has the link's MTU, less VXLAN's header on an overlay, and no subnet has moved
      ansible.builtin.assert:
        that:
          - links.stdout | regex_findall(' (?:eth|docker|br-|veth)\\S+ <[^>]*> mtu (\\d+)') | unique | difference(['1350']) == ['1400']
          - links.stdout is search('docker0.* mtu 1400')
          - "'10.0.0.0/24' in links.stdout"
          - "'10.0.0.0/24, MTU 1400' in lookup('ansible.builtin.file', plan_file | replace('.json', '.html'))"
        quiet: true

- name: Check what was carried across
  ansible.builtin.import_playbook: ../shared/carried.yml

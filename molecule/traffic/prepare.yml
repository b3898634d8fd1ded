---
- name: Publish a service
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Drain n2, which then has no relay of its own
      ansible.builtin.command:
        argv: ["{{ lab }}", docker, "1", node, update, --availability, drain, n2]
      changed_when: true

    # It is on no overlay, so the detour must make one for it. Docker picks 30000 for its last port.
    - name: Create the service
      ansible.builtin.command:
        argv: ["{{ molecule_scenario_directory }}/deploy", web, --mode, global, --publish, "8080-8081:80", --publish, target=80]
      changed_when: true

    - name: Wait until both tasks are healthy
      ansible.builtin.command:
        argv: ["{{ lab }}", docker, "1", service, ls]
      register: listed
      until: "' 2/2 ' in listed.stdout"
      retries: 100
      delay: 3
      changed_when: false

    - name: Wait until every node serves it
      ansible.builtin.command:
        argv: "{{ client + ['ready'] + urls }}"
      changed_when: false

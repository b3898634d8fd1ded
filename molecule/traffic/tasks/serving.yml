---
# A stop file that already exists makes the client ask only once, so a slow recovery is a failure.
- name: Fetch the page from every node
  ansible.builtin.command:
    argv: "{{ client + ['watch', '/'] + groups.swarm | map('extract', hostvars, 'lab_address') | list }}"
  register: fetched
  changed_when: false
  failed_when: fetched.stdout | from_json | dict2items | map(attribute='value.served') | list != [1, 1, 1]

---
- name: Fill the swarm
  ansible.builtin.import_playbook: ../shared/estate.yml

- name: Record the restarts
  ansible.builtin.import_playbook: ../shared/timed_restarts.yml

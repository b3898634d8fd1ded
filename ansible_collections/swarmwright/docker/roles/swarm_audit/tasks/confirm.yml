---
- name: Let the swarm settle
  ansible.builtin.pause:
    seconds: "{{ swarm_audit_settle_time }}"

- name: Survey the nodes again
  ansible.builtin.import_tasks: survey.yml

- name: Judge again
  ansible.builtin.import_tasks: judge.yml
  vars:
    swarm_audit_to_confirm: "{{ swarm_audit_conclusion.doubtful }}"

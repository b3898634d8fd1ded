---
- name: Name this run, so that its stages share the lock
  ansible.builtin.set_fact:
    swarm_network_run_id: "{{ lookup('ansible.builtin.password', '/dev/null', chars=['hexdigits'], length=24) }}"
  run_once: true # noqa: run-once[task]

- name: Survey the nodes
  ansible.builtin.import_tasks: survey.yml

- name: Plan, and refuse before anything changes
  ansible.builtin.import_tasks: plan.yml

- name: Make the changes
  ansible.builtin.include_tasks: apply.yml
  when: not ansible_check_mode and (swarm_network_affected | length > 0 or swarm_network_on_manager.swarm_network_plan is changed)

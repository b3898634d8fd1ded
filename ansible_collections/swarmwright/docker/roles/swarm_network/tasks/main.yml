---
- name: Refuse settings that are not a mapping
  ansible.builtin.fail:
    msg: >-
      {{ swarm_network_misshapen | join(' and ') }} must be a mapping of options, such as {subnet: 10.40.0.0/22}.
      On the command line, give all the variables as JSON or in a file. Nothing was changed.
  when: swarm_network_misshapen | length > 0
  any_errors_fatal: true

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

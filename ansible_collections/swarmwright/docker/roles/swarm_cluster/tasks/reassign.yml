---
- name: Survey the hosts
  ansible.builtin.import_tasks: survey.yml

- name: Plan the changes of role
  run_once: true  # noqa: run-once[task]
  swarmwright.docker.swarm_cluster_plan:
    ask: roles
    hosts: "{{ swarm_cluster_hosts }}"
  register: swarm_cluster_roles

- name: Promote the workers that are listed as managers
  swarmwright.docker.swarm_member:
    node_id: "{{ item }}"
    role: manager
  loop: "{{ swarm_cluster_roles.duties[inventory_hostname].promotes | default([]) }}"
  any_errors_fatal: true

- name: Demote the managers that are listed as workers
  swarmwright.docker.swarm_member:
    node_id: "{{ item }}"
    role: worker
  loop: "{{ swarm_cluster_roles.duties[inventory_hostname].demotes | default([]) }}"
  any_errors_fatal: true

- name: Wait until each daemon knows its new role
  swarmwright.docker.swarm_network_info:
    survey_only: true
  when: swarm_cluster_roles.duties[inventory_hostname].waits | default(false)
  register: swarm_cluster_now
  until: swarm_cluster_now.survey.report.manager | default(none) == swarm_cluster_roles.duties[inventory_hostname].manager
  retries: "{{ swarm_cluster_wait_timeout }}"
  delay: 1

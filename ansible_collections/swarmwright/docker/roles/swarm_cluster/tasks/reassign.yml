---
- name: See which role each host has
  swarmwright.docker.swarm_network_info:
    survey_only: true
  register: swarm_cluster_standing

- name: Choose the manager that changes roles
  run_once: true  # noqa: run-once[task]
  ansible.builtin.set_fact:
    swarm_cluster_promoter: "{{ (swarm_cluster_staying + swarm_cluster_demoted + ['']) | first }}"
    swarm_cluster_demoter: "{{ (swarm_cluster_staying + swarm_cluster_promoted + swarm_cluster_demoted + ['']) | first }}"
    swarm_cluster_reassigned: "{{ swarm_cluster_promoted + swarm_cluster_demoted }}"

# Promotions go first, so that the managers are never fewer than they need be.
- name: Promote the workers that are listed as managers
  swarmwright.docker.swarm_member:
    node_id: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_standing', item).survey.report.id }}"
    role: manager
  loop: "{{ swarm_cluster_promoted }}"
  when: inventory_hostname == swarm_cluster_promoter
  any_errors_fatal: true

# In check mode the promotions have not happened, so quorum cannot be judged after them.
- name: Demote the managers that are listed as workers
  swarmwright.docker.swarm_member:
    node_id: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_standing', item).survey.report.id }}"
    role: worker
  loop: "{{ swarm_cluster_demoted }}"
  when:
    - inventory_hostname == swarm_cluster_demoter
    - not (ansible_check_mode and swarm_cluster_promoted | length > 0)
  any_errors_fatal: true

- name: Wait until each daemon knows its new role
  swarmwright.docker.swarm_network_info:
    survey_only: true
  when:
    - inventory_hostname in swarm_cluster_reassigned
    - swarm_cluster_promoter != ''
    - not ansible_check_mode
  register: swarm_cluster_now
  until: swarm_cluster_now is succeeded and swarm_cluster_now.survey.report.manager == (swarm_cluster_role == 'manager')
  retries: "{{ swarm_cluster_wait_timeout }}"
  delay: 1

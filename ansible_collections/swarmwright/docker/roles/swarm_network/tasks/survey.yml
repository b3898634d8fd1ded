---
# A host that cannot be read is not fatal here: it must not keep unfinished work from being finished.
- name: Survey | Read each node's networks and routes
  swarmwright.docker.swarm_node_check:
  module_defaults:
    swarmwright.docker.swarm_node_check: "{{ swarm_network_common_args }}"
  register: swarm_network_survey
  ignore_errors: true
  ignore_unreachable: true

- name: Survey | Start daemons that an unfinished rebuild left down
  ansible.builtin.include_tasks: revive.yml
  when: swarm_network_survey.code | default('') == 'daemon_unreachable' or swarm_network_survey.report.state | default('') == 'locked'

- name: Survey | Find the managers
  ansible.builtin.set_fact:
    swarm_network_managers: "{{ swarm_network_surveyed | selectattr('swarm_network_survey.report.manager') | map(attribute='inventory_hostname') | list }}"
  run_once: true # noqa: run-once[task]

- name: Survey | Refuse without a manager
  ansible.builtin.fail:
    msg: >-
      No host of this play is a swarm manager that answers. Nothing was changed.
      {{ swarm_network_survey.msg | default('') }}
  when: swarm_network_managers | length == 0

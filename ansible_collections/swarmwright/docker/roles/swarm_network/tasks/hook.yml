---
- name: Carry the plan out up to {{ swarm_network_hook.name }}
  swarmwright.docker.dispatch:
    planned: "{{ swarm_network_outcome.planned }}"
    each_host: "{{ swarm_network_host_args }}"
  register: swarm_network_outcome
  run_once: true # noqa: run-once[task]
  any_errors_fatal: true

- name: Run {{ swarm_network_hook.name }}
  ansible.builtin.include_tasks: own_tasks.yml
  when: inventory_hostname in swarm_network_hook.hosts

---
- name: Read the join tokens
  ansible.builtin.command:
    argv: >-
      {{ ['docker']
         + swarm_cluster_cli_options | map(attribute='key') | map('extract', swarm_cluster_cli_flags)
           | zip(swarm_cluster_cli_options | map(attribute='value')) | map('join', '=') | list
         + ['swarm', 'join-token', '--quiet', item] }}
  vars:
    swarm_cluster_cli_options: >-
      {{ swarm_cluster_connection | dict2items | selectattr('key', 'in', swarm_cluster_cli_flags) | selectattr('value') }}
  loop: [worker, manager]
  when: inventory_hostname == swarm_cluster_seed
  register: swarm_cluster_tokens
  changed_when: false
  failed_when: false
  check_mode: false
  no_log: true

- name: Make sure that they were read
  run_once: true  # noqa: run-once[task]
  ansible.builtin.assert:
    that: swarm_cluster_token_results | rejectattr('rc', 'eq', 0) | list | length == 0
    fail_msg: "`docker swarm join-token` failed on {{ swarm_cluster_seed }}. The role needs the Docker CLI on that host."
    quiet: true

- name: Join the swarm
  swarmwright.docker.swarm_member:
    remote_addrs: "{{ swarm_cluster_founding.member.managers }}"
    join_token: >-
      {{ (swarm_cluster_token_results | selectattr('item', 'eq', swarm_cluster_role) | first).stdout }}
    # A manager that is listed as a worker is refused for its token. Several at once must not demote themselves.
    role: "{{ 'manager' if swarm_cluster_role == 'manager' else omit }}"
    require_mesh: "{{ swarm_cluster_ingress.state | default('present') != 'absent' }}"
  when: inventory_hostname != swarm_cluster_seed
  register: swarm_cluster_join

- name: Forget the tokens
  ansible.builtin.set_fact:
    swarm_cluster_tokens:
  when: inventory_hostname == swarm_cluster_seed

---
- name: See what each host belongs to
  swarmwright.docker.swarm_network_info:
    survey_only: true
  register: swarm_cluster_before

- name: Choose the manager to work through
  run_once: true  # noqa: run-once[task]
  vars:
    swarm_cluster_seen: "{{ groups.swarm_managers | default([]) | select('in', ansible_play_hosts) }}"
    swarm_cluster_views: "{{ query('swarmwright.docker.registered', 'swarm_cluster_before', swarm_cluster_seen) | map(attribute='survey.report') | list }}"
  ansible.builtin.set_fact:
    swarm_cluster_seed: >-
      {{ (swarm_cluster_seen | zip(swarm_cluster_views) | selectattr('1.manager') | map('first') | list
          + swarm_cluster_seen | zip(swarm_cluster_views) | selectattr('1.state', 'eq', 'locked') | map('first') | list
          + swarm_cluster_seen + ['']) | first }}

# A manager that is away may hold the real swarm, and a second one would split the cluster.
- name: Make sure that no second swarm is made
  run_once: true  # noqa: run-once[task]
  vars:
    swarm_cluster_seed_state: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_before', swarm_cluster_seed).survey.report.state }}"
    swarm_cluster_doubts: >-
      {%- for host in (groups.swarm_managers | default([]) + ansible_play_hosts) | unique if host != swarm_cluster_seed -%}
        {%- if host not in ansible_play_hosts -%}
          {{ host }} {{ 'was not reached' if host in ansible_play_hosts_all else 'is not in this play: leave out --limit' }}.{{ ' ' }}
        {%- else -%}
          {%- set view = lookup('swarmwright.docker.registered', 'swarm_cluster_before', host).survey.report -%}
          {%- if view.manager or (host in groups.swarm_managers | default([]) and view.state != 'inactive') -%}
            {{ host }} is in state {{ view.state }}.{{ ' ' }}
          {%- endif -%}
        {%- endif -%}
      {%- endfor -%}
  ansible.builtin.assert:
    that:
      - swarm_cluster_seed != ''
      - swarm_cluster_seed_state in ['active', 'locked'] or not swarm_cluster_doubts
    fail_msg: >-
      No working manager was found in the group swarm_managers, and a new swarm is made only when all of that group are
      reached and in none. {{ swarm_cluster_doubts or '' }}Nothing was changed.
    quiet: true

# The bridge of a member is rebuilt one node at a time, by the role swarm_network.
- name: Create docker_gwbridge before joining
  swarmwright.docker.swarm_gwbridge:
  when:
    - swarm_cluster_gwbridge | length > 0 or swarm_cluster_ranges.subnet is truthy
    - not swarm_cluster_before.survey.report.id
    - swarm_cluster_before.survey.report.state != 'locked'

- name: Work on the first manager
  when: inventory_hostname == swarm_cluster_seed
  any_errors_fatal: true
  block:
    - name: Make the swarm
      swarmwright.docker.swarm_member:
        state: initialized
        default_addr_pool: "{{ swarm_cluster_default_addr_pool }}"
        subnet_size: "{{ swarm_cluster_subnet_size or omit }}"
        data_path_port: "{{ swarm_cluster_data_path_port or omit }}"
      # Docker's own ingress network may not fit this node. The next task replaces it, and checks the mesh.
        require_mesh: "{{ swarm_cluster_ingress | length == 0 and swarm_cluster_ranges.subnet is falsy }}"
      register: swarm_cluster_init

    # Likewise, replacing the ingress network under other nodes is left to swarm_network.
    - name: Set up the ingress network before other nodes join
      swarmwright.docker.swarm_ingress:
      when:
        - swarm_cluster_ingress | length > 0 or swarm_cluster_ranges.subnet is truthy
        - not (ansible_check_mode and swarm_cluster_init is changed)
        - >-
          query('swarmwright.docker.registered', 'swarm_cluster_before', ansible_play_hosts | reject('eq', swarm_cluster_seed) | list)
          | map(attribute='survey.report.id') | select | list | length == 0

- name: Tell every host of the swarm
  run_once: true  # noqa: run-once[task]
  ansible.builtin.set_fact:
    swarm_cluster_founding: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_init', swarm_cluster_seed) or {'failed': true} }}"
  failed_when: swarm_cluster_seed not in ansible_play_hosts

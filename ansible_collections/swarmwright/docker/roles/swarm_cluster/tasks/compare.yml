---
- name: Ask a manager for the members
  swarmwright.docker.swarm_network_info:
    settle_time: 0
  when: inventory_hostname == swarm_cluster_seed
  register: swarm_cluster_after

- name: Check that every host is a member
  when: inventory_hostname == swarm_cluster_seed
  vars:
    # By node ID, since hostnames need not be unique.
    swarm_cluster_missing: >-
      {%- for host in ansible_play_hosts_all if host != swarm_cluster_seed -%}
        {%- set joined = lookup('swarmwright.docker.registered', 'swarm_cluster_join', host) -%}
        {%- set record = swarm_cluster_after.nodes | selectattr('id', 'eq', joined.node_id | default('')) | list -%}
        {%- if 'node_id' not in joined -%}
          {{ host }}: {{ joined.msg | default('It was not reached, or failed before its join.') }}{{ ' ' }}
        {%- elif not record -%}
          {{ host }}: The managers have no node {{ joined.node_id }}.{{ ' ' }}
        {%- elif record[0].state != 'ready' or record[0].role != ('manager' if host in groups.swarm_managers else 'worker') -%}
          {{ host }}: The managers list it as a {{ record[0].role }} that is {{ record[0].state }}.{{ ' ' }}
        {%- endif -%}
      {%- endfor -%}
  ansible.builtin.assert:
    that: not swarm_cluster_missing
    fail_msg: "Missing from the swarm. {{ swarm_cluster_missing }}Run this again once that is mended."
    success_msg: "All {{ ansible_play_hosts_all | length }} hosts are Ready members."

---
- name: Ask a manager for the members
  swarmwright.docker.swarm_network_info:
    settle_time: 0
  when: swarm_cluster_duty.compares
  register: swarm_cluster_after

- name: Check that every host is a member
  swarmwright.docker.swarm_cluster_plan:
    ask: comparison
    founders: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_init.node_id', swarm_cluster_seed, by_host=true) }}"
    joiners: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_join.node_id', ansible_play_hosts_all, by_host=true) }}"
    errors: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_join.msg', ansible_play_hosts_all, by_host=true) }}"
    members: "{{ swarm_cluster_after.nodes }}"
  when: swarm_cluster_duty.compares

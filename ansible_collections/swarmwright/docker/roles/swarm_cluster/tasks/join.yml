---
- name: Read the join tokens
  swarmwright.docker.swarm_cluster_plan:
    ask: invitation
    hosts: "{{ swarm_cluster_hosts }}"
  when: swarm_cluster_duty.invites
  register: swarm_cluster_tokens
  ignore_errors: true
  no_log: true

- name: Say why they were not read
  ansible.builtin.fail:
    msg: "{{ swarm_cluster_tokens.msg }}"
  when: swarm_cluster_tokens is failed
  any_errors_fatal: true

- name: Join the swarm
  vars:
    swarm_cluster_invitation: "{{ lookup('swarmwright.docker.registered', 'swarm_cluster_tokens', swarm_cluster_seed) }}"
  swarmwright.docker.swarm_member:
    remote_addrs: "{{ swarm_cluster_invitation.remote_addrs }}"
    join_token: "{{ swarm_cluster_invitation.tokens[swarm_cluster_duty.role] }}"
    role: "{{ swarm_cluster_duty.promotes or omit }}"
    require_mesh: "{{ swarm_cluster_duty.requires_mesh }}"
  when: swarm_cluster_duty.joins
  register: swarm_cluster_join

- name: Forget the tokens
  ansible.builtin.set_fact:
    swarm_cluster_tokens:
  when: swarm_cluster_duty.invites

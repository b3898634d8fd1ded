---
- name: See what each host belongs to
  swarmwright.docker.swarm_network_info:
    survey_only: true
  register: swarm_cluster_before

- name: Describe each host for the plan
  ansible.builtin.set_fact:
    swarm_cluster_host:
      name: "{{ inventory_hostname }}"
      id: "{{ swarm_cluster_before.survey.report.id }}"
      state: "{{ swarm_cluster_before.survey.report.state }}"
      manager: "{{ swarm_cluster_before.survey.report.manager }}"
      ingress: "{{ swarm_cluster_ingress }}"
      # Only the names, since a value may be a secret.
      gwbridge: "{{ swarm_cluster_gwbridge | list }}"
      reserved_subnets: "{{ swarm_cluster_ranges.reserved_subnets }}"
      pool: "{{ swarm_cluster_ranges.pool }}"

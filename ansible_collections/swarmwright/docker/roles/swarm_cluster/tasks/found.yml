---
- name: Survey the hosts
  ansible.builtin.import_tasks: survey.yml

- name: Plan what each host does
  run_once: true  # noqa: run-once[task]
  swarmwright.docker.swarm_cluster_plan:
    ask: duties
    hosts: "{{ swarm_cluster_hosts }}"
  register: swarm_cluster_plan

- name: Create docker_gwbridge before joining
  module_defaults:
    swarmwright.docker.swarm_gwbridge: "{{ swarm_cluster_ranges | combine({'subnet': swarm_cluster_duty.subnet}, swarm_cluster_gwbridge) }}"
  swarmwright.docker.swarm_gwbridge:
  when: swarm_cluster_duty.creates_bridge

- name: Make the swarm
  swarmwright.docker.swarm_member:
    state: initialized
    default_addr_pool: "{{ swarm_cluster_default_addr_pool }}"
    subnet_size: "{{ swarm_cluster_subnet_size or omit }}"
    data_path_port: "{{ swarm_cluster_data_path_port or omit }}"
    require_mesh: "{{ swarm_cluster_duty.requires_mesh }}"
  when: swarm_cluster_duty.founds
  register: swarm_cluster_init
  any_errors_fatal: true

- name: Set up the ingress network before other nodes join
  module_defaults:
    swarmwright.docker.swarm_ingress: "{{ swarm_cluster_ranges | combine({'subnet': swarm_cluster_duty.subnet}, swarm_cluster_ingress) }}"
  swarmwright.docker.swarm_ingress:
  when: swarm_cluster_duty.sets_up_ingress
  any_errors_fatal: true

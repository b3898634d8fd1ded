---
- name: Build the swarm
  tags: [swarm_cluster]
  module_defaults:
    group/swarmwright.docker.docker: "{{ swarm_cluster_connection }}"
    swarmwright.docker.swarm_cluster_plan:
      play: "{{ ansible_play_hosts_all }}"
      managers: "{{ groups.swarm_managers | default([]) }}"
      forecast: "{{ ansible_check_mode }}"
    swarmwright.docker.swarm_member:
      advertise_addr: "{{ swarm_cluster_advertise_addr or omit }}"
      listen_addr: "{{ swarm_cluster_listen_addr or omit }}"
      data_path_addr: "{{ swarm_cluster_data_path_addr or omit }}"
      unlock_key: "{{ swarm_cluster_unlock_key or omit }}"
      wait_timeout: "{{ swarm_cluster_wait_timeout }}"
  block:
    - name: Check the names of the variables
      swarmwright.docker.variables:
      run_once: true # noqa: run-once[task]

    - name: Give the members the roles that the inventory lists
      ansible.builtin.include_tasks: reassign.yml
      when: swarm_cluster_change_roles | bool

    - name: Carry out each host's duty
      when: swarm_cluster_roles.goes_on | default(true)
      block:
        - name: Find or make the swarm
          ansible.builtin.import_tasks: found.yml

        - name: Join the other hosts
          ansible.builtin.import_tasks: join.yml

        - name: Compare the inventory with the members
          ansible.builtin.import_tasks: compare.yml

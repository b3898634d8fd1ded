---
- name: Move every network out of the reserved ranges, or to one MTU
  hosts: "{{ swarm_hosts | default('swarm') }}"
  gather_facts: false
  pre_tasks:
    - name: Ask for something to do
      ansible.builtin.fail:
        msg: >-
          Set swarm_network_reserved_subnets with swarm_network_pool, or swarm_network_mtu, swarm_network_overlays or
          swarm_network_apply_plan. Nothing was changed.
      when: not (swarm_network_renumbers | bool or swarm_network_overlays or swarm_network_apply_plan)
      run_once: true # noqa: run-once[task]
  roles:
    - swarmwright.docker.swarm_network

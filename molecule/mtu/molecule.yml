---
# The links' MTU has dropped to 1400. A plan is saved and applied, and every network follows.
ansible:
  env:
    LAB_NODES: "2"
provisioner:
  name: ansible
  inventory:
    group_vars:
      swarm:
        swarm_network_mtu: auto
        swarm_network_strategy: rolling
        swarm_network_gwbridge: {restart_containers: true}
        swarm_network_way_back: ""
        plan_file: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/plan.json"

---
# One run takes three managers and two workers out of a VPN's ranges.
ansible:
  env:
    LAB_NODES: "5"
    LAB_MANAGERS: "3"
  playbooks:
    converge: ../../playbooks/renumber.yml
provisioner:
  name: ansible
  inventory:
    group_vars:
      swarm:
        swarm_network_reserved_subnets: [10.0.0.0/16, 172.16.0.0/12]
        swarm_network_pool: [100.80.0.0/16]
        swarm_network_strategy: stop
        swarm_network_gwbridge: {restart_containers: true}
        swarm_network_restart_command: [/usr/local/bin/timed-restart]
        swarm_network_way_back: ""

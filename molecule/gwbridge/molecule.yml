---
# One run moves the ingress network and every bridge of three managers and two workers.
ansible:
  env:
    LAB_NODES: "5"
    LAB_MANAGERS: "3"
  playbooks:
    converge: ../../playbooks/replace_ingress.yml
provisioner:
  name: ansible
  inventory:
    group_vars:
      swarm:
        swarm_network_ingress: {subnet: 10.40.0.0/22, mtu: 1400}
        swarm_network_strategy: stop
        swarm_network_gwbridge: {subnet: 10.41.0.0/24}
        swarm_network_restart_command: [/usr/local/bin/timed-restart]
        expected_bridge: 10.41.0.0/24
    host_vars:
      n5:
        swarm_network_gwbridge_overrides: {subnet: 10.42.0.0/24}
        expected_bridge: 10.42.0.0/24

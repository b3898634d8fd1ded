---
# One run moves the ingress network and both bridges of a manager and a worker. Then a broken bridge is repaired.
ansible:
  env:
    LAB_NODES: "2"
  playbooks:
    prepare: ../shared/services.yml
    converge: ../../playbooks/replace_ingress.yml
    verify: ../shared/verify.yml
provisioner:
  name: ansible
  inventory:
    group_vars:
      swarm:
        swarm_network_ingress: {subnet: 10.40.0.0/22, mtu: 1400}
        swarm_network_strategy: stop
        swarm_network_gwbridge: {subnet: 10.41.0.0/24}
        expected_bridge: 10.41.0.0/24
    host_vars:
      n2:
        swarm_network_gwbridge_overrides: {subnet: 10.42.0.0/24}
        expected_bridge: 10.42.0.0/24

---
# The main job: replace the ingress network of three nodes under live services.
ansible:
  playbooks:
    prepare: ../shared/services.yml
    converge: ../../playbooks/replace_ingress.yml
    verify: ../shared/verify.yml
provisioner:
  name: ansible
  inventory:
    group_vars:
      swarm:
        swarm_network_ingress: {subnet: 10.40.0.0/22, mtu: "1400"}
        swarm_network_strategy: stop
        expected_bridge: 172.18.0.0/16

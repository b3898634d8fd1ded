---
swarm_network_ingress:
  subnet: 10.40.0.0/22
swarm_network_strategy: stop

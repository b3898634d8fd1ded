---
swarm_network_gwbridge:
  subnet: 10.41.0.0/24

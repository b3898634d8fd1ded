---
swarm_network_reserved_subnets: [10.0.0.0/16, 172.16.0.0/12]
swarm_network_pool: [100.80.0.0/16]
swarm_network_strategy: stop

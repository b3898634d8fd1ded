---
swarm_network_reserved_subnets: [10.0.0.0/16, 172.16.0.0/12]
swarm_network_pool: [192.168.128.0/17]
swarm_network_strategy: stop
swarm_network_gwbridge: {restart_containers: true}
# The database is down while its node is rebuilt, since its rows are there.
swarm_network_accept: ["downtime:database"]

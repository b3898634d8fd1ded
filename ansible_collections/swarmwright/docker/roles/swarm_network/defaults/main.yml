---
# Settings of swarm_ingress, such as subnet and mtu. What is left out is kept.
swarm_network_ingress: {}
# What to do about services that publish ports: refuse, stop, rolling or detour, which implies keep_ports.
swarm_network_strategy: refuse
# False leaves the ingress network alone.
swarm_network_manage_ingress: true

# Settings of swarm_gwbridge, such as subnet, mtu and restart_containers.
swarm_network_gwbridge: {}
# Merged over the above: set it for one host or group.
swarm_network_gwbridge_overrides: {}
# restart or rejoin.
swarm_network_gwbridge_strategy: restart
swarm_network_restart_command: [systemctl, restart, docker]
swarm_network_state_dir: /var/lib/swarmwright

swarm_network_reserved_subnets: []
swarm_network_wait_timeout: 120
# Whether to connect to the published TCP ports on each node, before and after.
swarm_network_check_traffic: true
# Whether to probe the paths between the nodes with real packets, before a change and after it.
swarm_network_check_paths: true
# Connection options, such as docker_host, for a daemon that is not at the default socket.
swarm_network_connection: {}

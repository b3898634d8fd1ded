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

# No network may move into these. With a pool, every network that overlaps them moves out.
swarm_network_reserved_subnets: []
# Ranges from which new subnets are picked.
swarm_network_pool: []
# A number or auto: the MTU of every network, and of those to come.
swarm_network_mtu:
# Options of docker_network, for the overlays that they name.
swarm_network_overlays: []
# The IDs of the risks that you accept. A refusal prints them, ready to paste.
swarm_network_accept: []
swarm_network_daemon_config: /etc/docker/daemon.json

# Paths on the controller. The first changes nothing, and writes the plan and a page beside it.
swarm_network_save_plan:
swarm_network_apply_plan:
# Where a renumbering writes the plan that reverses it, before its first change. Empty for nowhere.
swarm_network_way_back: swarm-way-back-{time}.json

swarm_network_wait_timeout: 120
# Whether to connect to the published TCP ports on each node, before and after.
swarm_network_check_traffic: true
# Whether to probe the paths between the nodes with real packets, before a change and after it.
swarm_network_check_paths: true
# Connection options, such as docker_host, for a daemon that is not at the default socket.
swarm_network_connection: {}

---
# Each comment gives the type and the description that dev/generate puts into meta/argument_specs.yml.

# (dict) Options of M(swarmwright.docker.swarm_ingress), such as C(subnet) and C(mtu). What is left out is kept.
swarm_network_ingress: {}
# (str) What to do about the services on a network that moves: V(refuse), V(stop), V(rolling) or V(detour), which
# implies C(keep_ports).
swarm_network_strategy: refuse
# (bool) False leaves the ingress network alone, and the overlays that are not named.
swarm_network_manage_ingress: true

# (dict) Options of M(swarmwright.docker.swarm_gwbridge), such as C(subnet) and C(allow_downtime).
swarm_network_gwbridge: {}
# (dict) Options for one host or group, which are merged over O(swarm_network_gwbridge).
swarm_network_gwbridge_overrides: {}
# (str) How a node gets its new bridge: V(restart) or V(rejoin).
swarm_network_gwbridge_strategy: restart
# (list of str) The program and arguments that restart the daemon.
swarm_network_restart_command: [systemctl, restart, docker]
# (str) The folder for a node's journal.
swarm_network_state_dir: /var/lib/swarmwright

# (list of str) Ranges that no network may move into. With a pool, every network that overlaps them moves out.
swarm_network_reserved_subnets: []
# (list of str) Ranges from which new subnets are picked.
swarm_network_pool: []
# (bool) Whether the swarm's own pool, from which new overlays get their subnets, moves out of the reserved ranges too.
swarm_network_move_default_pool: false
# (raw) The MTU of every existing and future network, as a number or V(auto).
swarm_network_mtu:
# (list of dict) Options of M(swarmwright.docker.docker_network), for the overlays that they name.
swarm_network_overlays: []
# (list of str) The IDs of the risks that you accept. A refusal prints them, ready to paste.
swarm_network_accept: []
# (str) The daemon's configuration file.
swarm_network_daemon_config: /etc/docker/daemon.json

# (list of str) The names of networks that a renumbering leaves alone.
swarm_network_exclude: []
# (list of str) Work on these nodes only, and leave the rest of the job to a later run.
swarm_network_only_nodes: []
# (raw) Work on at most so many nodes, and leave the rest of the job to a later run.
swarm_network_max_nodes:
# (raw) How many workers are rebuilt at once: a number, or a percentage such as V(25%).
swarm_network_max_unavailable: 1
# (str) A file of tasks that run on each node before its drain. If they fail, the run stops.
swarm_network_before_node:
# (str) A file of tasks that run on each node once it is verified and back in service. If they fail, the run stops.
swarm_network_after_node:
# (bool) Whether to spread the tasks over the nodes again after the last drain.
swarm_network_rebalance: false

# (str) A path on the controller. The plan is written there with a page beside it, and nothing is changed.
swarm_network_save_plan:
# (str) The path on the controller of a saved plan to carry out.
swarm_network_apply_plan:
# (str) Where a renumbering writes the plan that reverses it, before its first change. Leave it empty for no file.
swarm_network_way_back: swarm-way-back-{time}.json

# (int) How many seconds a wait may go without progress.
swarm_network_wait_timeout: 120
# (bool) Whether to connect to the published TCP ports on each node, before a change and after it.
swarm_network_check_traffic: true
# (bool) Whether to probe the paths between the nodes with real packets, before a change and after it.
swarm_network_check_paths: true
# (dict) Connection options, such as C(docker_host), for a daemon that is not at the default socket.
swarm_network_connection: {}

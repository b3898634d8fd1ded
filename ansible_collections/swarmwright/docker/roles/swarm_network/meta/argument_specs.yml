---
# dev/generate writes this file, from defaults/main.yml.
argument_specs:
  main:
    short_description: Change the networks of a live swarm, through the inventory alone
    options:
      swarm_network_ingress:
        type: dict
        description: Options of M(swarmwright.docker.swarm_ingress), such as C(subnet) and C(mtu). What is left
          out is kept.
      swarm_network_strategy:
        type: str
        description: 'What to do about the services on a network that moves: V(refuse), V(stop), V(rolling) or V(detour),
          which implies C(keep_ports). The default is C(refuse).'
      swarm_network_manage_ingress:
        type: bool
        description: False leaves the ingress network alone, and the overlays that are not named. The default is
          C(true).
      swarm_network_gwbridge:
        type: dict
        description: Options of M(swarmwright.docker.swarm_gwbridge), such as C(subnet) and C(allow_downtime).
      swarm_network_gwbridge_overrides:
        type: dict
        description: Options for one host or group, which are merged over O(swarm_network_gwbridge).
      swarm_network_gwbridge_strategy:
        type: str
        description: 'How a node gets its new bridge: V(restart) or V(rejoin). The default is C(restart).'
      swarm_network_restart_command:
        type: list
        elements: str
        description: The program and arguments that restart the daemon. The default is C([systemctl, restart, docker]).
      swarm_network_state_dir:
        type: str
        description: The folder for a node's journal. The default is C(/var/lib/swarmwright).
      swarm_network_reserved_subnets:
        type: list
        elements: str
        description: Ranges that no network may move into. With a pool, every network that overlaps them moves out.
      swarm_network_pool:
        type: list
        elements: str
        description: Ranges from which new subnets are picked.
      swarm_network_move_default_pool:
        type: bool
        description: Whether the swarm's own pool, from which new overlays get their subnets, moves out of the reserved
          ranges too. The default is C(false).
      swarm_network_mtu:
        type: raw
        description: The MTU of every existing and future network, as a number or V(auto).
      swarm_network_overlays:
        type: list
        elements: dict
        description: Options of M(swarmwright.docker.docker_network), for the overlays that they name.
      swarm_network_accept:
        type: list
        elements: str
        description: The IDs of the risks that you accept. A refusal prints them, ready to paste.
      swarm_network_daemon_config:
        type: str
        description: The daemon's configuration file. The default is C(/etc/docker/daemon.json).
      swarm_network_exclude:
        type: list
        elements: str
        description: The names of networks that a renumbering leaves alone.
      swarm_network_only_nodes:
        type: list
        elements: str
        description: Work on these nodes only, and leave the rest of the job to a later run.
      swarm_network_max_nodes:
        type: raw
        description: Work on at most so many nodes, and leave the rest of the job to a later run.
      swarm_network_max_unavailable:
        type: raw
        description: 'How many workers are rebuilt at once: a number, or a percentage such as V(25%). The default
          is C(1).'
      swarm_network_before_node:
        type: str
        description: A file of tasks that run on each node before its drain. If they fail, the run stops.
      swarm_network_after_node:
        type: str
        description: A file of tasks that run on each node once it is verified and back in service. If they fail,
          the run stops.
      swarm_network_rebalance:
        type: bool
        description: Whether to spread the tasks over the nodes again after the last drain. The default is C(false).
      swarm_network_save_plan:
        type: str
        description: A path on the controller. The plan is written there with a page beside it, and nothing is changed.
      swarm_network_apply_plan:
        type: str
        description: The path on the controller of a saved plan to carry out.
      swarm_network_way_back:
        type: str
        description: Where a renumbering writes the plan that reverses it, before its first change. Leave it empty
          for no file. The default is C(swarm-way-back-{time}.json).
      swarm_network_wait_timeout:
        type: int
        description: How many seconds a wait may go without progress. The default is C(120).
      swarm_network_check_traffic:
        type: bool
        description: Whether to connect to the published TCP ports on each node, before a change and after it. The
          default is C(true).
      swarm_network_check_paths:
        type: bool
        description: Whether to probe the paths between the nodes with real packets, before a change and after it.
          The default is C(true).
      swarm_network_connection:
        type: dict
        description: Connection options, such as C(docker_host), for a daemon that is not at the default socket.

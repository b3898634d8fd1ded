---
# dev/generate lists the engine's modules here, and keeps the tombstones.
requires_ansible: '>=2.17.0'
action_groups:
  docker:
    - dispatch
    - docker_network
    - docker_network_info
    - docker_networks
    - swarm_audit_plan
    - swarm_cluster_plan
    - swarm_converge
    - swarm_gwbridge
    - swarm_ingress
    - swarm_member
    - swarm_network_info
    - swarm_network_probe
    - swarm_prune
    - swarm_renumber
plugin_routing:
  modules:
    docker_network:
      action_plugin: swarmwright.docker.engine
    docker_network_info:
      action_plugin: swarmwright.docker.engine
    docker_networks:
      action_plugin: swarmwright.docker.engine
    swarm_audit_plan:
      action_plugin: swarmwright.docker.engine
    swarm_cluster_plan:
      action_plugin: swarmwright.docker.engine
    swarm_converge:
      action_plugin: swarmwright.docker.engine
    swarm_gwbridge:
      action_plugin: swarmwright.docker.engine
    swarm_ingress:
      action_plugin: swarmwright.docker.engine
    swarm_member:
      action_plugin: swarmwright.docker.engine
    swarm_network_info:
      action_plugin: swarmwright.docker.engine
    swarm_network_probe:
      action_plugin: swarmwright.docker.engine
    swarm_prune:
      action_plugin: swarmwright.docker.engine
    swarm_renumber:
      action_plugin: swarmwright.docker.engine
    swarm_node_check:
      tombstone:
        removal_version: 0.3.0
        warning_text: swarm_network_info reports each node, and the role swarm_network verifies each node after
          a change.
    swarm_traffic_check:
      tombstone:
        removal_version: 0.3.0
        warning_text: A module that changes a network now checks the published ports itself, on the node where it
          runs.

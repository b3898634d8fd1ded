---
requires_ansible: ">=2.17.0"

action_groups:
  docker:
    - dispatch
    - docker_network
    - docker_network_info
    - docker_networks
    - swarm_converge
    - swarm_gwbridge
    - swarm_ingress
    - swarm_member
    - swarm_network_info
    - swarm_network_probe
    - swarm_node_check
    - swarm_prune
    - swarm_renumber
    - swarm_traffic_check

plugin_routing:
  modules:
    docker_network:
      action_plugin: swarmwright.docker.engine
    docker_network_info:
      action_plugin: swarmwright.docker.engine
    docker_networks:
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
    swarm_node_check:
      action_plugin: swarmwright.docker.engine
    swarm_prune:
      action_plugin: swarmwright.docker.engine
    swarm_renumber:
      action_plugin: swarmwright.docker.engine
    swarm_traffic_check:
      action_plugin: swarmwright.docker.engine

---
- name: Revive | Restart the daemon if this node has a journal
  swarmwright.docker.swarm_gwbridge:
    stage: revive
  module_defaults:
    swarmwright.docker.swarm_gwbridge: "{{ swarm_network_gwbridge_args }}"
  any_errors_fatal: true

- name: Revive | Read the node again
  swarmwright.docker.swarm_node_check:
  module_defaults:
    swarmwright.docker.swarm_node_check: "{{ swarm_network_common_args }}"
  register: swarm_network_survey
  ignore_errors: true

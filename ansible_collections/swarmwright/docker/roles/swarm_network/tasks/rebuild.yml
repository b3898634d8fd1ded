---
# One node, swarm_network_target. Any failure ends the play, and says whether the node is drained.
- name: Rebuild | Run the stages for {{ swarm_network_target }}
  any_errors_fatal: true
  vars:
    swarm_network_node: "{{ hostvars[swarm_network_target] }}"
    swarm_network_is_target: "{{ inventory_hostname == swarm_network_target }}"
    swarm_network_drainer: "{{ (swarm_network_managers | reject('eq', swarm_network_target) | list + swarm_network_managers) | first }}"
    swarm_network_drains: "{{ inventory_hostname == swarm_network_drainer and swarm_network_node.swarm_network_diagnosis.disruptive }}"
    swarm_network_node_args: "{{ swarm_network_gwbridge_args | combine({'ingress_id': swarm_network_current_ingress or 'none'}) }}"
  block:
    - name: Rebuild | Read the join token, to bring back {{ swarm_network_target }}
      ansible.builtin.command: docker swarm join-token --quiet worker
      environment: "{{ {'DOCKER_HOST': swarm_network_connection.docker_host} if swarm_network_connection.docker_host is defined else {} }}"
      when: swarm_network_drains and swarm_network_node.swarm_network_diagnosis.strategy == 'rejoin'
      register: swarm_network_token
      changed_when: false
      no_log: true

    - name: Rebuild | Write the journal on {{ swarm_network_target }}
      swarmwright.docker.swarm_gwbridge:
        stage: prepare
      module_defaults:
        swarmwright.docker.swarm_gwbridge: "{{ swarm_network_node_args }}"
      when: swarm_network_is_target
      register: swarm_network_prepared
      diff: false

    - name: Rebuild | Drain {{ swarm_network_target }}
      swarmwright.docker.swarm_gwbridge:
        stage: drain
      module_defaults:
        swarmwright.docker.swarm_gwbridge: "{{ swarm_network_drain_args }}"
      when: swarm_network_drains and swarm_network_node.swarm_network_prepared is changed

    - name: Rebuild | Rebuild and verify the bridge of {{ swarm_network_target }}
      swarmwright.docker.swarm_gwbridge:
        stage: rebuild
        join_token: "{{ hostvars[swarm_network_drainer].swarm_network_token.stdout | default(omit) }}"
      module_defaults:
        swarmwright.docker.swarm_gwbridge: "{{ swarm_network_node_args }}"
      when: swarm_network_is_target and swarm_network_prepared is changed
      register: swarm_network_swapped
      ignore_errors: true
      ignore_unreachable: true

    - name: Rebuild | Stop, if the rebuild neither worked nor was undone on {{ swarm_network_target }}
      ansible.builtin.fail:
        msg: "{{ swarm_network_target }} is left drained. Run this again to finish. {{ swarm_network_swapped.msg }}"
      when: swarm_network_swapped.msg is defined and swarm_network_swapped.code | default('') != 'rolled_back'

    - name: Rebuild | Restore the availability of {{ swarm_network_target }}
      swarmwright.docker.swarm_gwbridge:
        stage: restore
        node_id: "{{ swarm_network_node.swarm_network_swapped.node_id }}"
      module_defaults:
        swarmwright.docker.swarm_gwbridge: "{{ swarm_network_drain_args }}"
      when: swarm_network_drains and swarm_network_node.swarm_network_prepared is changed

    - name: Rebuild | Start the containers and delete the journal on {{ swarm_network_target }}
      swarmwright.docker.swarm_gwbridge:
        stage: finish
      module_defaults:
        swarmwright.docker.swarm_gwbridge: "{{ swarm_network_node_args }}"
      when: swarm_network_is_target and swarm_network_prepared is changed
      diff: false

    - name: Rebuild | Stop, if the rebuild was undone on {{ swarm_network_target }}
      ansible.builtin.fail:
        msg: "{{ swarm_network_swapped.msg }} The node is back in service."
      when: swarm_network_swapped.msg is defined

    - name: Rebuild | Note as rebuilt {{ swarm_network_target }}
      ansible.builtin.set_fact:
        swarm_network_rebuilt: "{{ swarm_network_rebuilt + [swarm_network_target] }}"

---
# No host may drop out of the play between the first stage and the last, or nobody would be left to
# put things back. So every task records its failure, and the last two act on them.
- name: Ingress | Run the stages
  ignore_unreachable: true
  vars:
    swarm_network_old_id: "{{ swarm_network_on_manager.swarm_network_detached.network_id | default('') }}"
    swarm_network_new_id: "{{ swarm_network_on_manager.swarm_network_replaced.network_id | default('') }}"
  block:
    - name: Ingress | Journal the work and take the services off the old network
      swarmwright.docker.swarm_ingress:
        stage: detach
        node_reports: "{{ swarm_network_reports }}"
      module_defaults:
        swarmwright.docker.swarm_ingress: "{{ swarm_network_ingress_args }}"
      when: swarm_network_acts
      register: swarm_network_detached
      ignore_errors: true

    - name: Ingress | Check on each node that nothing is attached to the old network
      swarmwright.docker.swarm_node_check:
        wait_for: released
        network_id: "{{ swarm_network_old_id }}"
      module_defaults:
        swarmwright.docker.swarm_node_check: "{{ swarm_network_common_args }}"
      when: swarm_network_is_surveyed and swarm_network_on_manager.swarm_network_detached.pending | default(false) and swarm_network_old_id != ''
      register: swarm_network_released
      ignore_errors: true

    - name: Ingress | Replace the network and bring the services back
      swarmwright.docker.swarm_ingress:
        stage: replace
      module_defaults:
        swarmwright.docker.swarm_ingress: "{{ swarm_network_ingress_args }}"
      when:
        - swarm_network_detached.pending | default(false)
        - swarm_network_surveyed | selectattr('swarm_network_released.msg', 'defined') | list | length == 0
      register: swarm_network_replaced
      diff: false
      ignore_errors: true

    - name: Ingress | Check on each node that it holds the new network
      swarmwright.docker.swarm_node_check:
        wait_for: "{{ 'meshed' if swarm_network_new_id else 'cleared' }}"
        network_id: "{{ swarm_network_new_id }}"
      module_defaults:
        swarmwright.docker.swarm_node_check: "{{ swarm_network_common_args }}"
      when: swarm_network_is_surveyed and swarm_network_on_manager.swarm_network_replaced.pending | default(false)
      register: swarm_network_meshed
      ignore_errors: true

    # The services are back by now. A node that cannot be asked is no reason to stop them again.
    - name: Ingress | Verify every node and delete the journal
      swarmwright.docker.swarm_ingress:
        stage: finish
        node_reports: "{{ swarm_network_surveyed | selectattr('swarm_network_meshed.report', 'defined')
          | map(attribute='swarm_network_meshed.report') | list }}"
      module_defaults:
        swarmwright.docker.swarm_ingress: "{{ swarm_network_ingress_args }}"
      when:
        - swarm_network_replaced.pending | default(false)
        - swarm_network_surveyed | map(attribute='swarm_network_meshed.code', default='') | select('eq', 'timeout') | list | length == 0
      register: swarm_network_finished
      diff: false
      ignore_errors: true

- name: Ingress | Note what failed on each host
  ansible.builtin.set_fact:
    swarm_network_failure: "{{ [swarm_network_detached, swarm_network_released, swarm_network_replaced, swarm_network_meshed, swarm_network_finished]
      | selectattr('msg', 'defined') | map(attribute='msg') | map('regex_replace', '^', inventory_hostname ~ ': ') | list }}"

- name: Ingress | Clean up after a failure
  vars:
    swarm_network_failures: "{{ swarm_network_hostvars | map(attribute='swarm_network_failure') | flatten }}"
  when: swarm_network_failures | length > 0
  block:
    # The manager that began may be the host that failed. Only the first to find the journal acts.
    - name: Ingress | Put things back, through any manager
      swarmwright.docker.swarm_ingress:
        stage: undo
      module_defaults:
        swarmwright.docker.swarm_ingress: "{{ swarm_network_ingress_args }}"
      when: inventory_hostname in swarm_network_managers
      throttle: 1
      register: swarm_network_undone
      diff: false
      ignore_errors: true
      ignore_unreachable: true

    - name: Ingress | Say what failed and how things stand
      ansible.builtin.fail:
        msg: "{{ swarm_network_failures | join(' ') }} {{ swarm_network_hostvars | selectattr('swarm_network_undone.msg', 'defined')
          | map(attribute='swarm_network_undone.msg') | join(' ') }}
          {{ 'The new network is in place, but that host was not verified. Run this again once it answers.'
          if swarm_network_on_manager.swarm_network_finished.ingress is defined else '' }}"

- name: Ingress | Remember the new network
  ansible.builtin.set_fact:
    swarm_network_current_ingress: "{{ swarm_network_on_manager.swarm_network_finished.network_id | default(swarm_network_current_ingress) }}"

# Every node has just been seen to serve the new network, so only those found earlier can need work.
- name: Ingress | Find the nodes that still need a rebuild
  ansible.builtin.include_tasks: diagnose.yml
  vars:
    swarm_network_ingress_id: "{{ swarm_network_current_ingress }}"
  when: swarm_network_affected | reject('in', swarm_network_rebuilt) | list | length > 0

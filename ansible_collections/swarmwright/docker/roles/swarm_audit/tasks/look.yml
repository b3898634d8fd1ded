---
- name: Read the swarm
  module_defaults:
    group/swarmwright.docker.docker: "{{ swarm_audit_connection }}"
    swarmwright.docker.swarm_network_info:
      system_labels: "{{ swarm_audit_system_labels or omit }}"
      reserved_subnets: "{{ swarm_audit_reserved_subnets }}"
      pool: "{{ swarm_audit_pool }}"
      accept: "{{ swarm_network_accept | default([], true) }}"
      allow_downtime: "{{ swarm_network_gwbridge.allow_downtime | default(false) }}"
      daemon_config: "{{ swarm_network_daemon_config | default(omit) }}"
  block:
    # A host that cannot be read is a finding, and must not end the audit.
    - name: Survey each node
      swarmwright.docker.swarm_network_info:
        survey_only: true
        start_probe: "{{ swarm_audit_probes_now }}"
      register: swarm_audit_own
      failed_when: false
      ignore_unreachable: true

    - name: Choose the node that judges
      run_once: true  # noqa: run-once[task]
      vars:
        swarm_audit_all: "{{ ansible_play_hosts | zip(query('swarmwright.docker.registered', 'swarm_audit_own', ansible_play_hosts)) | list }}"
        swarm_audit_read: "{{ swarm_audit_all | selectattr('1.survey', 'defined') }}"
      ansible.builtin.set_fact:
        swarm_audit_judge: >-
          {{ ((swarm_audit_read | selectattr('1.survey.report.manager') | list + swarm_audit_read) | map('first') | list + ['']) | first }}
        swarm_audit_unread: >-
          {%- set unread = [] -%}
          {%- for host in ansible_play_hosts if 'survey' not in lookup('swarmwright.docker.registered', 'swarm_audit_own', host) -%}
            {%- set why = lookup('swarmwright.docker.registered', 'swarm_audit_own', host).msg | default('') | trim | trim('.') -%}
            {%- set _ = unread.append({'nodes': [host], 'msg': host ~ ' could not be read: ' ~ why ~ '.'}) -%}
          {%- endfor -%}
          {{ unread }}

    - name: Make sure that some node was read
      run_once: true  # noqa: run-once[task]
      ansible.builtin.assert:
        that: swarm_audit_judge != ''
        fail_msg: "{{ swarm_audit_unread | map(attribute='msg') | join(' ') }}"
        quiet: true

    - name: Probe the paths
      ansible.builtin.include_tasks: probe.yml
      when: swarm_audit_probes_now

    - name: Judge the surveys
      swarmwright.docker.swarm_network_info:
        surveys: >-
          {{ query('swarmwright.docker.registered', 'swarm_audit_own', ansible_play_hosts | reject('eq', inventory_hostname) | list)
             | selectattr('survey', 'defined') | map(attribute='survey') | list }}
        probes: "{{ swarm_audit_probes if swarm_audit_probe | bool else omit }}"
        expected_nodes: "{{ swarm_audit_expected_nodes }}"
        settle_time: 0
      when: inventory_hostname == swarm_audit_judge
      register: swarm_audit_judged
      any_errors_fatal: true

    - name: Share the result
      run_once: true  # noqa: run-once[task]
      ansible.builtin.set_fact:
        swarm_audit_result: "{{ lookup('swarmwright.docker.registered', 'swarm_audit_judged', swarm_audit_judge) }}"

---
# Where the page goes on the controller. A relative path starts where ansible-playbook was run. Empty for no page.
swarm_audit_report: swarm-audit.html

# never, error or warning: the least severity that fails the run.
swarm_audit_fail_on: never

# Whether to test the paths between the nodes with real packets.
swarm_audit_probe: false

swarm_audit_reserved_subnets: "{{ swarm_network_reserved_subnets | default([], true) }}"
# With a pool too, the audit gives the verdicts that the playbook renumber would.
swarm_audit_pool: "{{ swarm_network_pool | default([], true) }}"
swarm_audit_expected_nodes: []
swarm_audit_system_labels:
swarm_audit_settle_time: 10

swarm_audit_connection: "{{ swarm_network_connection | default({}, true) }}"

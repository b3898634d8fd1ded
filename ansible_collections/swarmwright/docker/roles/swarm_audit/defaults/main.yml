---
# Each comment gives the type and the description that dev/generate puts into meta/argument_specs.yml.

# (str) The path of the HTML report on the controller. A relative path starts where ansible-playbook was run. Leave it
# empty for no report.
swarm_audit_report: swarm-audit.html
# (str) The least severity that fails the run: V(never), V(error) or V(warning).
swarm_audit_fail_on: never
# (list of str) The IDs or codes of findings that do not fail the run, and that the playbook repair leaves alone.
swarm_audit_ignore: []
# (bool) Whether to test the paths between the nodes with real packets.
swarm_audit_probe: false

# (list of str) Ranges that no network may overlap.
swarm_audit_reserved_subnets: "{{ swarm_network_reserved_subnets | default([], true) }}"
# (list of str) The pool for a renumbering. With reserved ranges, the audit reports that renumbering's verdicts.
swarm_audit_pool: "{{ swarm_network_pool | default([], true) }}"
# (list of str) Nodes that must be members, besides the inventory's hosts.
swarm_audit_expected_nodes: []
# (list of str) Labels that mark system containers. If it is left empty, those of M(swarmwright.docker.swarm_network_info) apply.
swarm_audit_system_labels:
# (int) Seconds to wait before checking again a fault that may be transient.
swarm_audit_settle_time: 10

# (dict) Connection options for each host's daemon.
swarm_audit_connection: "{{ swarm_network_connection | default({}, true) }}"

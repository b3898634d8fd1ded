---
# dev/generate writes this file, from defaults/main.yml.
argument_specs:
  main:
    short_description: Audit a swarm's networks from every node, and write the result as one page
    options:
      swarm_audit_report:
        type: str
        description: The path of the HTML report on the controller. A relative path starts where ansible-playbook
          was run. Leave it empty for no report. The default is C(swarm-audit.html).
      swarm_audit_fail_on:
        type: str
        description: 'The least severity that fails the run: V(never), V(error) or V(warning). The default is C(never).'
      swarm_audit_ignore:
        type: list
        elements: str
        description: The IDs or codes of findings that do not fail the run, and that the playbook repair leaves
          alone.
      swarm_audit_probe:
        type: bool
        description: Whether to test the paths between the nodes with real packets. The default is C(false).
      swarm_audit_reserved_subnets:
        type: list
        elements: str
        description: Ranges that no network may overlap. The default is C(swarm_network_reserved_subnets).
      swarm_audit_pool:
        type: list
        elements: str
        description: The pool for a renumbering. With reserved ranges, the audit reports that renumbering's verdicts.
          The default is C(swarm_network_pool).
      swarm_audit_expected_nodes:
        type: list
        elements: str
        description: Nodes that must be members, besides the inventory's hosts.
      swarm_audit_system_labels:
        type: list
        elements: str
        description: Labels that mark system containers. If it is left empty, those of M(swarmwright.docker.swarm_network_info)
          apply.
      swarm_audit_settle_time:
        type: int
        description: Seconds to wait before checking again a fault that may be transient. The default is C(10).
      swarm_audit_connection:
        type: dict
        description: Connection options for each host's daemon. The default is C(swarm_network_connection).

---
argument_specs:
  main:
    short_description: Audit a swarm's networks
    description:
      - Reads every node, prints a table and the findings, and writes one page on the controller.
    options:
      swarm_audit_report:
        type: str
        description: Where the page goes, by default C(swarm-audit.html). Leave it empty for no page.
      swarm_audit_fail_on:
        type: str
        description: The least severity that fails the run. It is V(never) by default, or V(error) or V(warning).
      swarm_audit_probe:
        type: bool
        description: True also tests the paths between the nodes with real packets.
      swarm_audit_reserved_subnets:
        type: list
        elements: str
        description: Ranges that no network may overlap, by default C(swarm_network_reserved_subnets).
      swarm_audit_pool:
        type: list
        elements: str
        description: With a pool, the audit gives the verdicts of a renumbering. By default it is C(swarm_network_pool).
      swarm_audit_expected_nodes:
        type: list
        elements: str
        description: Nodes that must be members, besides the inventory's hosts.
      swarm_audit_system_labels:
        type: list
        elements: str
        description: Labels that mark system containers, by default C(system) and C(*.system).
      swarm_audit_settle_time:
        type: int
        description: Seconds before a second look at a fault that may pass, by default 10.
      swarm_audit_connection:
        type: dict
        description: Connection options for each host's daemon, by default C(swarm_network_connection).

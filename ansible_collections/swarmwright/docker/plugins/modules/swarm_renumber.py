#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_renumber
short_description: Move every network of a swarm out of reserved ranges, or to one MTU
description:
  - Makes one plan for the ingress network, the overlays, and each node's C(docker_gwbridge), C(docker0) and local
    bridges, and carries it out from one manager. Only what overlaps O(reserved_subnets), or has another MTU, changes.
  - It must reach every node's daemon. The playbook C(swarmwright.docker.renumber) makes the same changes through the
    inventory's connections, also tests the paths and the published ports before and after, and is the usual way.
options:
  move_default_pool:
    description: Also move the pool from which the swarm gives new overlays their subnets, if it overlaps
      O(reserved_subnets). This edits a state file under each daemon's data root, which must be on this machine, and
      restarts the daemon.
    version_added: 0.3.0
  mtu:
    description: The MTU for every network and for the daemons' defaults. V(auto) takes that of the narrowest link,
      which cannot be read on a remote node.
  networks:
    description: Overlays whose settings you choose, each with options of M(swarmwright.docker.docker_network). An
      entry keeps
      what it leaves out.
  strategy:
    description: What to do about the services on the networks that change, as in M(swarmwright.docker.swarm_ingress).
  apply_plan:
    description: A RV(saved_plan) or RV(way_back) to carry out in place of the options above. It is refused with
      C(stale_plan) if it no longer fits.
  exclude:
    description: The names of networks to leave alone. It cannot name C(docker_gwbridge) or C(docker0).
    version_added: 0.3.0
  only_nodes:
    description: Work only on the nodes with these hostnames, and leave the rest of the job to a later run. The swarm's
      own networks move in the run that leaves no node to do.
    version_added: 0.3.0
  max_nodes:
    description: Work on at most so many nodes, workers first, and leave the rest of the job to a later run.
    version_added: 0.3.0
  rebalance:
    description: After the last drain, restart the services whose tasks would then be spread more evenly.
    version_added: 0.3.0
  earlier_way_back:
    description: The RV(way_back) of this job's previous run. The one that this run returns then undoes both.
    version_added: 0.3.0
  nodes:
    description: The addresses of all other nodes' daemons, written like O(docker_host).
  restart_command:
    description: The program and arguments that restart a node's daemon. C({hostname}) stands for the node's hostname,
      and is required if other nodes restart. No shell reads them.
  daemon_config:
    description: The path of C(daemon.json). For other nodes it must contain C({hostname}), and be a path to their
      files.
  unlock_key:
    description: The swarm's unlock key, which a manager of an autolocked swarm needs after its restart.
  restart_containers:
    description: Allow standalone containers to be stopped for their daemon's restart, and started again.
  allow_downtime:
    description: Allow a node to be drained although a service has nowhere else to run.
  state_dir:
    description: The folder for the nodes' journals, on the machine where the module runs.
  wait_timeout:
    description: How many seconds a wait may go without progress.
version_added: 0.2.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_renumber
  - swarmwright.docker.ranges
  - swarmwright.docker.accept
  - swarmwright.docker.connection
  - swarmwright.docker.attributes
  - swarmwright.docker.proofs
attributes:
  check_mode:
    support: full
  diff_mode:
    support: full
"""

EXAMPLES = r"""
- name: Get a swarm of one node out of a VPN's ranges
  swarmwright.docker.swarm_renumber:
    reserved_subnets: [10.0.0.0/8, 172.16.0.0/12]
    pool: [192.168.128.0/17]
    move_default_pool: true
    strategy: stop
"""

RETURN = r"""
remaining:
  description: The changes that O(only_nodes) or O(max_nodes) leaves to a later run. Empty once the job is done.
  returned: if a plan was made
  type: list
  elements: str
  version_added: 0.3.0
verdicts:
  description: Each dependency that the change affects, with its C(id), C(msg), C(nodes) and C(verdict). The verdict
    is C(carried), C(accepted) or C(refused).
  returned: if a plan was made or refused
  type: list
  elements: dict
  version_added: 0.3.0
plan:
  description: Each C(step) in plain words, with its C(kind), where it runs (C(on)) and what it C(interrupts).
  returned: unless refused
  type: list
  elements: dict
saved_plan:
  description: The plan in the form that O(apply_plan) takes. Its C(briefing) has the address map, each service's
    restarts, and the risks.
  returned: unless refused
  type: dict
way_back:
  description: A plan that reverses this one, even if this one was only partly applied.
  returned: if there is work, in check mode too
  type: dict
to_update:
  description: The fixed addresses and stack files that the operator must update.
  returned: unless refused
  type: list
  elements: str
nodes:
  description: Each node's C(id) and C(hostname), how it was C(verified), and the C(evidence).
  returned: if the mesh was checked
  type: list
  elements: dict
obstacles:
  description: Every reason for a refusal, each with C(code) and C(msg).
  returned: refusal
  type: list
  elements: dict
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
answered:
  description: For the node where the task runs, the published ports that answered there before the change. After a
    success, each answered again.
  returned: if the ports were checked
  type: dict
  version_added: 0.3.0
interruptions:
  description: C(what) was interrupted, and for how many C(seconds).
  returned: after a change
  type: list
  elements: dict
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_renumber")


if __name__ == "__main__":
    main()

#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: swarm_converge
short_description: Survey a node, plan a run over a whole swarm, lead it, or do one node's work in it
description:
  - The role C(swarm_network) calls this module. Use the role, unless you are writing one like it.
  - With O(survey), it reads this node, after starting a daemon that an unfinished rebuild has left down.
  - With none of O(survey), O(handover) and O(work), a manager plans every network of the swarm from the hosts' surveys.
  - With O(handover), a manager leads the run to its end. It sends O(work) to the nodes through O(mailbox).
options:
  host:
    description: This host's name in the play.
  run_key:
    description: A random secret of the leader and the nodes. A join token passes between hosts only under this key.
  survey:
    description:
      - Options of M(swarmwright.docker.swarm_gwbridge), with the settings for this node's bridge.
      - It may also have C(swarm_mtu), the MTU that is asked of the whole swarm. V(auto) measures the paths.
    version_added: 0.3.0
  role:
    description: The variables of the role C(swarm_network) that set options or name files, without their prefix.
    version_added: 0.3.0
  handover:
    description: The last RV(handover) that was returned.
  work:
    description: What the leader has asked of this node.
    version_added: 0.3.0
  mailbox:
    description:
      - A folder that does not exist yet, in which the engine leaves its progress and its calls while it runs.
      - A leader needs one, and stops if the caller does not keep writing the file C(visit) there. The page on the
        protocol describes its files.
    version_added: 0.3.0
  way_back:
    description: The file that reverses the run, which the message of a failure then names.
    version_added: 0.3.0
  hook_failed_on:
    description: Those of RV(paused_for) on which the operator's tasks failed. The leader then ends the run.
    version_added: 0.3.0
  answers:
    description:
      - Each entry has a C(host), its C(reply) if it gave one, and C(msg) and C(code), which say why not.
      - For a leader, these are the managers that had the same O(handover) and were lost, each with its last bookmark.
      - For the plan, these are the replies to O(survey).
  ingress:
    description: Options of M(swarmwright.docker.swarm_ingress). Without this, the ingress network is left alone.
  renumber:
    description: The options of M(swarmwright.docker.swarm_renumber) that say what is to become of the swarm.
  findings:
    description: What the audit found, for a O(role) whose C(action) is V(repair).
    version_added: 0.3.0
  plan_file:
    description: The file that C(apply_plan) was read from. If it holds no plan, the refusal names it.
    version_added: 0.3.0
  plan_only:
    description: Return the plan, and take no step.
  daemon_config:
    description: This node's C(daemon.json).
  restart_command:
    description: The program and arguments that restart this node's daemon. No shell reads them.
  unlock_key:
    description: The swarm's unlock key, which a manager of an autolocked swarm needs after its restart.
  state_dir:
    description: The folder for this node's journal.
  wait_timeout:
    description: How many seconds a wait may go without progress.
version_added: 0.2.0
author:
  - Swarmwright contributors
extends_documentation_fragment:
  - swarmwright.docker.options.swarm_converge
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
- name: Plan a new ingress network for a swarm of one node
  swarmwright.docker.swarm_converge:
    host: "{{ inventory_hostname }}"
    run_key: "{{ run_key }}"
    answers:
      - {host: "{{ inventory_hostname }}", reply: "{{ survey.reply }}", msg: ""}
    ingress: {subnet: 10.40.0.0/22, strategy: stop}
"""

RETURN = r"""
plan:
  description: Each C(step) in plain words, with its C(kind), where it runs (C(on)) and what it C(interrupts).
  returned: a plan, unless refused
  type: list
  elements: dict
saved_plan:
  description: As M(swarmwright.docker.swarm_renumber) returns it, with C(way_back) and C(to_update).
  returned: a plan, unless refused
  type: dict
to_save:
  description: The C(path) of a file that O(role) asks for, the C(key) of its content here, and the path of its C(page).
  returned: a plan, if it or its way back is to be saved
  type: dict
  version_added: 0.3.0
overview:
  description: The lines of two short tables, of the ranges that change and of the services that are affected.
  returned: a plan, if there is work
  type: list
  elements: str
runs:
  description: Each run that has a journal, with its C(work), C(started_by), C(started_at), C(step) and
    whether it is C(alive). C(host) is empty for the swarm's journal.
  returned: the action V(status)
  type: list
  elements: dict
  version_added: 0.3.0
now:
  description: What is closed, stopped, held or drained, in words.
  returned: the action V(status)
  type: list
  elements: str
  version_added: 0.3.0
mends:
  description: The IDs of the O(findings) that the plan mends. C(leaves) has those that it cannot.
  returned: the action V(repair)
  type: list
  elements: str
  version_added: 0.3.0
taken:
  description: Each line of progress, including those that were left in the O(mailbox).
  returned: O(mailbox)
  type: list
  elements: str
summary:
  description: Lines that say what changed, what was interrupted and what was verified.
  returned: the last leader
  type: list
  elements: str
interruptions:
  description: C(what) was interrupted, and for how many C(seconds).
  returned: the last leader
  type: list
  elements: dict
next:
  description:
    - The managers to give the RV(handover) to, in order, until one returns a RV(next) of its own.
    - Empty when the run has ended. A manager's survey returns its own O(host) here, since it can plan the run.
  returned: a survey, a plan or a leader, unless the manager's daemon does not answer
  type: list
  elements: str
hooks:
  description: For each pause of the run, the C(name) of the hook, its C(file) of tasks and the C(hosts) to run them on.
  returned: a plan, if O(role) has C(before_node) or C(after_node)
  type: list
  elements: dict
  version_added: 0.3.0
paused_for:
  description: The hosts on which the operator's tasks are to run before the RV(handover) is passed on.
  returned: a leader that has reached a pause
  type: list
  elements: str
  version_added: 0.3.0
handover:
  description: The run, for the manager that is to lead it.
  returned: when RV(next) is not empty
  type: str
reply:
  description: What the node did and saw, for the manager that plans or leads.
  returned: O(survey) and O(work)
  type: str
nodes:
  description: Each node's C(id) and C(hostname), how it was C(verified), and the C(evidence).
  returned: a plan with no work, and the last leader
  type: list
  elements: dict
answered:
  description: For each host, the published ports that answered there both before and after.
  returned: the last leader
  type: dict
obstacles:
  description: Every reason for a refusal, each with C(code) and C(msg).
  returned: refusal
  type: list
  elements: dict
code:
  description: A stable name for the cause of a failure.
  returned: failure
  type: str
"""

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import run_module


def main() -> None:
    run_module("swarm_converge")


if __name__ == "__main__":
    main()

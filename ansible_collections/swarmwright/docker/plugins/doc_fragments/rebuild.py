# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation of the options that say how docker_gwbridge may be rebuilt."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  restart_command:
    description: The program and arguments that restart this node's daemon when C(docker_gwbridge) is rebuilt. No
      shell reads them.
  manager_host:
    description: A manager's daemon, written like O(docker_host), through which this node is drained. A worker needs it,
      and so does a manager that is to rejoin.
  unlock_key:
    description: The swarm's unlock key, which a manager of an autolocked swarm needs after its restart.
  restart_containers:
    description: Allow standalone containers that a rebuild of C(docker_gwbridge) interrupts to be stopped and started
      again.
  allow_downtime:
    description: Allow the node to be drained although a service has nowhere else to run.
  state_dir:
    description: The folder for the journals of rebuilds and of local networks, on the machine where the module runs.
"""

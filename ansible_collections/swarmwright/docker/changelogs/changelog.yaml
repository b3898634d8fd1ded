---
ancestor:
releases:
  0.1.0:
    release_date: "2026-12-25"
    changes:
      release_summary: The first release. It changes one network of a live swarm at a time.
  0.2.0:
    release_date: "2026-12-26"
    changes:
      release_summary: Renumber a whole live swarm in one run, from one reviewed plan, while its published ports keep answering.
      major_changes:
        - The playbook ``renumber`` moves every network that Docker owns out of reserved ranges, or to one MTU. Its plan can be
          saved, reviewed as a page, applied later and reversed.
        - With ``strategy=detour``, published ports keep answering while the ingress network, an overlay or a bridge is replaced.
        - With ``swarm_audit_probe``, the audit finds blocked ports and MTU faults between nodes with real packets.
      minor_changes:
        - A subnet of ``auto`` is picked from ``pool``, and grows a network that is full.
        - The role ``swarm_network`` prints its plan as a table, a line for each step, and a summary.
        - The role ``swarm_network`` probes the paths between the nodes before and after a change. ``swarm_network_check_paths``
          turns that off.
        - With ``--limit`` to one worker, the role ``swarm_network`` rebuilds that worker's bridge.
        - The playbook ``create_swarm`` promotes and demotes to match the inventory if ``swarm_cluster_change_roles`` is set.
        - The roles have argument specs and tags, and warn of a mistyped variable.
        - Tasks start faster where Ansible's pipelining is on.
        - The audit has the new findings ``dead_voter``, ``hidden_network``, ``pool_overlap`` and ``detour_left``.
        - The journal has format 2. Work that 0.1.0 left unfinished is finished or undone, but 0.1.0 cannot take over the work of 0.2.0.
      bugfixes:
        - A task with a local volume comes back on its own node, and no longer on an empty volume.
        - A network that is recreated keeps its pools, ``encrypted``, ``internal`` and its parent interface when the task leaves them out.
        - A node is not drained, and does not leave, if one of its tasks would never come back.
        - A killed replacement of a local network is finished by the next run.
        - A service whose task has ended for good is refused, and no longer run again.
        - Settings that Docker would reject are refused before the old network is deleted.
        - Overlap is checked against every routing table, and against the other changes of the same run.
        - Quorum is checked again just before a manager restarts, and a dead manager's record no longer counts as alive.
        - A task that was waiting for a node before a run still starts by itself once a node can take it.
        - A task that no node can take no longer holds up a run. Where it would halt a rolling update of running tasks, the run is refused.
        - A service that is slow to stop no longer lengthens the outage of the others.
    modules:
      - {name: swarm_renumber, namespace: "", description: Move every network of a swarm in one run.}
      - {name: swarm_network_probe, namespace: "", description: Test the paths between nodes with real packets.}
      - {name: swarm_converge, namespace: "", description: Take one host's turn in a run over a whole swarm.}
  0.3.0:
    release_date: "2026-12-31"
    changes:
      major_changes:
        - Before a change, each server is surveyed for what depends on it, such as firewall rules, settings that name Docker's addresses
          and data on a node. Each dependency is carried, accepted by its ID in ``accept``, or refused. Afterwards each server is
          compared with how it was.
        - With ``move_default_pool``, a renumbering also moves the pool from which the swarm gives new overlays their subnets. The audit's
          finding ``swarm_pool_drift`` names a node that would bring the old pool back, and such a node is not promoted.
        - The playbook ``status`` says whether a run is alive, and what is closed or stopped now. ``abort`` puts unfinished work back
          with no variables, and ``repair`` mends the audit's findings in one plan.
        - A renumbering can be cut into runs with ``only_nodes`` and ``max_nodes``, and one way back undoes them all. It can leave networks
          alone with ``exclude``, and spread the tasks again with ``rebalance``.
        - The role runs your own tasks around each node's drain (``swarm_network_before_node`` and ``swarm_network_after_node``), and
          rebuilds workers in batches (``swarm_network_max_unavailable``).
      breaking_changes:
        - A run that would lose data, or break or open something on a server, is refused where it used to warn or say nothing. Run it
          with ``--check``, and mend each risk or put the IDs that it prints in ``accept`` (``swarm_network_accept`` in the role).
        - A service that writes to a bind mount or a plugin's volume is held on its node, and so is down while that is drained. Accept
          ``downtime:SERVICE``, or ``move:SERVICE`` if the storage is shared.
        - A module that restarts tasks on nodes which it cannot reach, with images that the manager lacks, is refused. List the daemons
          in ``nodes``, use the role, or accept ``unseen:NODE``.
        - A renumbering that reserves the swarm's whole pool, 10.0.0.0/8 by default, is refused. Set ``move_default_pool``, or accept
          ``pool:swarm`` and give each new overlay a subnet.
        - A rejoin that cannot read the daemon's state file needs ``listen_addr`` or ``data_path_addr``.
        - What the warnings said of local volumes and downtime is now under ``verdicts``.
        - The module ``swarm_converge`` no longer takes turns. One manager leads the whole run, and asks for the nodes' work through
          a ``mailbox``. It also makes the surveys, with ``survey``. Its ``next`` is now a list of host names, and ``parts``
          is gone. A play that passed turns on by itself should include the role ``swarm_network``, or follow ``docs/protocol.md``.
        - The role ``swarm_network`` runs as one task, so the recap counts its change for the play's first host only. Read
          ``swarm_network_outcome`` to see what changed on which node.
        - A renumbering no longer stops standalone containers unless it is allowed to, since ``restart_containers`` is now false by every
          way in. To have it as before, give ``swarm_renumber`` that option, or add ``restart_containers`` to ``swarm_network_gwbridge``.
          A saved plan keeps the value that it was made with.
        - The modules ``swarm_ingress``, ``swarm_gwbridge``, ``swarm_renumber``, ``docker_network`` and ``docker_networks`` now prove the
          paths and the published ports as the role does, from the node where they run. They are refused if a path that they need is
          blocked, and fail if a path or a port stops working. Set ``check_paths`` or ``check_traffic`` to false to skip a proof.
      removed_features:
        - The option ``stage`` of ``swarm_ingress`` and ``swarm_gwbridge`` is removed, because it went round the guards. So are the
          options that served it (``run_id``, ``node_reports``, ``ingress_id``, ``node_id``, ``join_token``, ``host`` and ``swarm_mtu``)
          and the results ``pending``, ``reply``, ``next`` and ``leader``. Replace the stages with one task that reaches the other
          daemons through ``nodes`` or ``manager_host``, or with the role ``swarm_network``. Either finishes what a staged run left.
        - The modules ``swarm_node_check`` and ``swarm_traffic_check`` are removed. Delete their tasks, since a change verifies the
          nodes itself, and the published ports on each node where it runs. To read a node without changing it, use ``swarm_network_info``.
      minor_changes:
        - Under ``detour``, a service with several tasks and no overlay of its own is restarted twice, and not four times. Half of its
          tasks serve its ports while the nodes switch.
        - A detour is proved from another machine before each switch, so a firewall that treats it otherwise than the routing mesh stops
          the run. It no longer refuses a node with Docker's nftables back end.
        - The role ``swarm_network`` prints each step with the time as it begins, and says what a long wait is for. The number of forks
          changes only its speed.
        - A failure says how the swarm stands, and names the way back's file.
        - A failure that keeps a journal, and the playbook after Ctrl-C, name the published ports that are closed.
        - Findings in ``swarm_audit_ignore`` do not fail the audit. Its table now prints each finding's ID.
        - Every unknown variable that begins with ``swarm_network_`` gets a warning, which names the mapping if it is an option of one.
        - A request may have 64 MiB.
        - The strategies ``rolling`` and ``detour`` move a service that has both running and waiting tasks, and no longer refuse it.
        - Drains move no task more than twice in one run, unless its placement leaves no choice.
        - The role ``swarm_cluster`` no longer needs the Docker CLI on a manager.
        - In ``swarm_network_info``, each path and each subnet's usage has a ``level``. In the audit, ``node_unreachable`` has an ``id``.
      security_fixes:
        - With ansible-core 2.17 and 2.18, the roles ``swarm_audit`` and ``swarm_cluster`` ran text from a node, such as a network's
          name, as a template on the controller.
        - Saved plans, ways back and the nodes' journals can be read only by their owner.
        - The engine has patched releases of Jackson and HttpComponents.
      bugfixes:
        - An election or another update while a service stops no longer leaves the deleted ingress network on a node that the run cannot ask.
        - A node that kept a deleted ingress network is no longer reported as verified, and ``network_id`` is right after a failure.
        - On Docker 29, a node keeps to its detour until the routing mesh is proved, if it has the program ``nft``.
        - A connection that was open when a node switched its ports is reset, where it could hang.
        - A request on a long-lived connection is answered when the relay stops or a node's bridge is rebuilt, where it could hang.
        - A node that joins during a renumbering, or a network that is made in a reserved range, is named, and the run is no success.
        - The drain of a node reads only the services of that node.
        - A saved plan is compared by its structure, and not by the words of its steps.
        - A ``restart_command`` that sudo or systemd would reject is refused; a plain ``systemctl restart`` needs ``become``.
        - A ``restart_command`` that fails or restarts nothing no longer leaves the node drained.
        - A rolling restart stops a task first where its reservations do not fit twice, and a drain foresees that the other nodes are full.
        - A task gets as long to start as its health check allows. A first check that comes after ``wait_timeout`` is refused with ``slow_to_start``.
        - A task comes back on the node with its bind mount, and on the image that it ran.
        - A service that was held with its data follows a later change of its ports without ``--force``.
        - The next run lifts a hold that a failed run had to leave, and the audit names it until then.
        - Addresses of ``docker0`` and ``docker_gwbridge`` in ``daemon.json``, such as that of ``metrics-addr``, move with them.
        - Across a restart of the daemon, a stopped container stays stopped, a fixed address is not given away, and a VPN container
          comes back with the daemon.
        - A container on two overlays that move is connected again, and one that listens on its own address is restarted.
        - A renumbering leaves a node room for as many local networks as before, or says how many are left.
        - A rejoin restarts the containers on local networks, whose names Docker forgets. That takes ``restart_containers``.
        - A renumbering writes an overwritten ``daemon.json`` back, and the audit reports it as ``daemon_config_drift``.
        - A renumbering gives a node without ``docker_gwbridge`` one from the pool, and ``create_swarm`` picks from the pool too.
        - A renumbering refuses a reserved config-only network, the key ``bridge`` in ``daemon.json``, and an MTU too small for IPv6.
        - A macvlan of swarm scope is no longer recreated on every run.
        - Overlap is checked against IPv6 routes, and against every routing table on a node without ``ip``.
        - The role no longer ends with every service stopped when a large swarm's messages pass the limit of a request.
        - A saved plan is refused on another swarm, if a network has gained options, or if its file is empty or has been edited.
        - The probe no longer reports blocked TCP because of a task that is not yet healthy.
        - A sole manager gets tasks again only once it is back in gossip.
        - The lock is renewed however long a step or a container's stop takes, and the role's work stops when its playbook dies.
        - A failure of the role after a change reports ``changed``, and a resumed run counts the whole interruption.
        - The probe no longer reports a tiny MTU when a peer falls silent while it is measured.

package swarmwright.probe;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import swarmwright.docker.Node;
import swarmwright.plan.Change;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.probe.ProbeStep.NotePorts;
import swarmwright.probe.ProbeStep.ProvePorts;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/**
 * Proves a run with real connections: each published port that answers on a node before it must
 * answer there afterwards.
 */
public final class PortProof {
  private PortProof() {}

  /**
   * Adds the port checks to a plan. Resumed changes stay ahead of the first check, because they may
   * have left ports unpublished or a node drained. {@code engines} are the nodes that can test
   * their own ports.
   */
  public static Plan around(Plan plan, Observation observation, Collection<Member> engines) {
    ClusterState cluster = observation.cluster().orElseThrow();
    List<Integer> ports = cluster.publishedPorts();
    if (ports.isEmpty()) {
      return plan;
    }
    List<String> reached = engines.stream().map(Member::hostname).toList();
    List<String> unreached =
        cluster.nodes().stream()
            .map(Node::name)
            .filter(name -> !reached.contains(name))
            .distinct()
            .sorted()
            .toList();
    List<String> withoutIpvs =
        observation.nodes().values().stream()
            .filter(node -> node.seesHost() && !node.ipvs())
            .map(NodeState::hostname)
            .filter(reached::contains)
            .toList();
    List<String> warnings = new ArrayList<>();
    if (!unreached.isEmpty()) {
      warnings.add(
          unchecked(
              unreached,
              "that needs a task that runs there, as the role swarm_network has on each of its"
                  + " hosts."));
    }
    if (!withoutIpvs.isEmpty()) {
      warnings.add(unchecked(withoutIpvs, "the kernel has no IPVS, which the routing mesh needs."));
    }
    List<PlannedChange> changes = new ArrayList<>(plan.changes());
    if (withoutIpvs.size() < reached.size()) {
      String where = unreached.isEmpty() ? "each node" : Words.some("node", reached);
      Step note =
          Step.onEveryNode(new NotePorts(ports), "Note which published ports answer on " + where);
      Step prove =
          Step.onEveryNode(new ProvePorts(), "Prove that each port that answered still does");
      changes.add(
          plan.resumedChanges(),
          PlannedChange.of(new Change.Checkup("note the ports"), List.of(note)));
      changes.add(PlannedChange.of(new Change.Checkup("prove the ports"), List.of(prove)));
    }
    return plan.with(changes, warnings);
  }

  private static String unchecked(List<String> hostnames, String why) {
    return "Traffic was not checked on " + Words.some("node", hostnames) + ": " + why;
  }
}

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
   * Unfinished work has ports withdrawn or a node drained, and is not kept waiting for the first
   * look. {@code engines} are the nodes that can look at their own ports.
   */
  public static Plan around(Plan plan, Observation seen, Collection<Member> engines) {
    ClusterState cluster = seen.cluster().orElseThrow();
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
    List<String> blind =
        seen.nodes().values().stream()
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
    if (!blind.isEmpty()) {
      warnings.add(unchecked(blind, "the kernel has no IPVS, which the routing mesh needs."));
    }
    List<PlannedChange> parts = new ArrayList<>(plan.parts());
    if (blind.size() < reached.size()) {
      String where = unreached.isEmpty() ? "each node" : Words.some("node", reached);
      parts.add(
          plan.resumedParts(),
          PlannedChange.of(
              new Change.Checkup("note the ports"),
              List.of(
                  Step.onEveryNode(
                      new NotePorts(ports), "Note which published ports answer on " + where))));
      parts.add(
          PlannedChange.of(
              new Change.Checkup("prove the ports"),
              List.of(
                  Step.onEveryNode(
                      new ProvePorts(), "Prove that each port that answered still does"))));
    }
    return plan.with(parts, warnings);
  }

  private static String unchecked(List<String> hostnames, String why) {
    return "Traffic was not checked on " + Words.some("node", hostnames) + ": " + why;
  }
}

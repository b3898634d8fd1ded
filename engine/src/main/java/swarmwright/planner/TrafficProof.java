package swarmwright.planner;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Node;
import swarmwright.path.Member;
import swarmwright.plan.Act.NotePorts;
import swarmwright.plan.Act.ProvePorts;
import swarmwright.plan.Change;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;

/**
 * Proves a run with real connections: each published port that answers on a node before it must
 * answer there afterwards.
 */
public final class TrafficProof {
  private TrafficProof() {}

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
    List<Part> parts = new ArrayList<>(plan.parts());
    if (blind.size() < reached.size()) {
      String where = unreached.isEmpty() ? "each node" : Words.some("node", reached);
      parts.add(
          plan.resumedParts(),
          Part.of(
              new Change.Checkup("note the ports"),
              List.of(
                  Step.onEveryNode(
                      new NotePorts(ports), "Note which published ports answer on " + where))));
      parts.add(
          Part.of(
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

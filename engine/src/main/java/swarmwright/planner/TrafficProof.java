package swarmwright.planner;

import java.util.ArrayList;
import java.util.List;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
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

  public static String withoutIpvs(List<String> hostnames) {
    return "Traffic was not checked on "
        + Words.list(hostnames)
        + ": the kernel has no IPVS, which the routing mesh needs.";
  }

  /**
   * Unfinished work has ports withdrawn or a node drained, and is not kept waiting for the first
   * look.
   */
  public static Plan around(Plan plan, Observation seen) {
    List<Integer> ports = seen.cluster().map(ClusterState::publishedPorts).orElse(List.of());
    if (ports.isEmpty() || plan.parts().isEmpty()) {
      return plan;
    }
    List<String> blind =
        seen.nodes().values().stream()
            .filter(node -> node.seesHost() && !node.ipvs())
            .map(NodeState::hostname)
            .toList();
    List<Part> parts = new ArrayList<>(plan.parts());
    if (blind.size() < seen.nodes().size()) {
      parts.add(
          plan.resumedParts(),
          Part.of(
              new Change.Checkup("note the ports"),
              List.of(
                  Step.onEveryNode(
                      new NotePorts(ports), "Note which published ports answer on each node"))));
      parts.add(
          Part.of(
              new Change.Checkup("prove the ports"),
              List.of(
                  Step.onEveryNode(
                      new ProvePorts(), "Prove that each port that answered still does"))));
    }
    return plan.with(parts, blind.isEmpty() ? List.of() : List.of(withoutIpvs(blind)));
  }
}

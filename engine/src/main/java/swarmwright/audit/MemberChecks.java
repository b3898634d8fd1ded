package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Node;
import swarmwright.docker.NodeStatus;
import swarmwright.docker.SwarmState;
import swarmwright.nodes.GoneNodes;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Quorum;

/** Finds nodes that are down or missing, and manager records that are dead. */
final class MemberChecks {
  private static final String JOIN = "Join it with swarm_member or the playbook create_swarm";

  private MemberChecks() {}

  static List<Finding> of(Evidence evidence, ClusterState cluster, List<String> expected) {
    List<Finding> findings = new ArrayList<>();
    List<Node> ready = cluster.nodes().stream().filter(Node::isReady).toList();
    Quorum quorum = Quorum.of(cluster.nodes());
    for (Node node : cluster.nodes()) {
      if (!node.isReady() && (node.state() == NodeStatus.DOWN || node.hostname().isEmpty())) {
        findings.add(quorum.isDisplaced(node) ? voter(node, quorum) : down(node, ready));
      }
    }

    // Each name matches one node only, so a hostname that is expected twice needs two nodes.
    List<Node> unclaimed = new ArrayList<>(ready);
    for (String name : expected) {
      unclaimed.stream()
          .filter(node -> isNamed(node, name))
          .findFirst()
          .ifPresentOrElse(unclaimed::remove, () -> findings.add(missing(name, cluster)));
    }
    Set<String> members = evidence.members().stream().map(Survey::key).collect(Collectors.toSet());
    for (Survey survey : evidence.surveys()) {
      if (!members.contains(survey.key()) && !expected.contains(survey.hostname())) {
        SwarmState state = survey.report().state();
        findings.add(
            new Finding(
                Fault.MISSING_NODE,
                survey.hostname(),
                List.of(survey.hostname()),
                survey.hostname()
                    + " is not a member of this swarm: "
                    + (state == SwarmState.ACTIVE
                        ? "it is in another, or its record was removed"
                        : "its state is " + state),
                JOIN));
      }
    }
    return findings;
  }

  private static Finding voter(Node node, Quorum quorum) {
    return new Finding(
        Fault.DEAD_VOTER,
        node.id(),
        List.of(node.hostname()),
        "Manager record "
            + node.id()
            + " ("
            + node.hostname()
            + ") is Down, and looks reachable only because another manager has its address. It"
            + " still counts towards quorum: "
            + quorum,
        "Run swarm_prune on a manager");
  }

  private static Finding down(Node node, List<Node> ready) {
    String record =
        "Node record "
            + node.id()
            + " ("
            + (node.hostname().isEmpty() ? "no hostname" : node.hostname())
            + ") is "
            + node.state();
    Optional<Node> twin =
        ready.stream()
            .filter(
                other ->
                    other.hostname().equals(node.hostname())
                        || other.address().equals(node.address()))
            .findFirst();
    if (twin.isPresent() || node.hostname().isEmpty()) {
      return new Finding(
          Fault.DOWN_TWIN,
          node.id(),
          List.of(node.name()),
          record
              + twin.map(other -> ", while " + other.name() + " is Ready as " + other.id())
                  .orElse("")
              + ". A rejoin or a failed join leaves such a record, which keeps an ingress address",
          "Remove it with swarm_prune, which waits for min_age, or at once with the playbook repair"
              + " if you accept "
              + GoneNodes.idOf(node));
    }
    return new Finding(
        Fault.NODE_DOWN,
        node.id(),
        List.of(node.name()),
        record,
        "Start Docker there and check its path to the managers. If it is gone for good, swarm_prune"
            + " removes the record, and so does the playbook repair if you accept "
            + GoneNodes.idOf(node));
  }

  private static Finding missing(String name, ClusterState cluster) {
    String detail =
        cluster.nodes().stream()
            .filter(node -> !node.isReady() && isNamed(node, name))
            .findFirst()
            .map(node -> "is " + node.state())
            .orElse("is not a member of this swarm");
    return new Finding(
        Fault.MISSING_NODE, name, List.of(name), "Expected node " + name + " " + detail, JOIN);
  }

  private static boolean isNamed(Node node, String name) {
    return node.id().equals(name)
        || node.hostname().equalsIgnoreCase(name)
        || node.address().equals(name)
        || node.managerAddress().startsWith(name + ":");
  }
}

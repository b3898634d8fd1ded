package swarmwright.swarm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.json.Word;

/** Says which nodes hold the ingress network, and on what evidence. */
public final class MeshEvidence {
  /**
   * Whether one node has joined the ingress network.
   *
   * @param direct whether its own daemon was read; if not, the evidence is a manager's list of
   *     peers
   */
  public record Verdict(Node node, boolean direct, Optional<String> fault, String evidence) {
    Verdict(Node node, boolean direct, Optional<String> fault) {
      this(
          node,
          direct,
          fault,
          direct
              ? "its daemon has the ingress sandbox on the ingress network and on "
                  + Network.GWBRIDGE
              : "a manager lists it among the ingress network's peers");
    }

    public Verified describe() {
      How how = direct ? How.DIRECT : How.MANAGER;
      return new Verified(
          node.id(), node.hostname(), fault.isEmpty() ? how : How.NO, fault.orElse(evidence));
    }
  }

  /** Whether a node was verified, and whether through its own daemon or a manager. */
  public enum How implements Word {
    DIRECT,
    MANAGER,
    NO
  }

  /** An entry of a result's {@code nodes} key. */
  public record Verified(String id, String hostname, How verified, String evidence) {}

  private MeshEvidence() {}

  /** Verifies a node's docker_gwbridge from its own daemon's report. */
  public static Verified ofBridge(NodeState node, Optional<String> ingressId) {
    Optional<String> fault = node.id().isEmpty() ? Optional.empty() : node.meshFault(ingressId);
    return new Verified(
        node.id(),
        node.hostname(),
        fault.isEmpty() ? How.DIRECT : How.NO,
        fault.orElse(
            ingressId.isPresent()
                ? "its daemon has the bridge, with the ingress sandbox on it"
                : "its daemon has no ingress network, so only the bridge was read"));
  }

  /**
   * Judges each node.
   *
   * @param peers the network's peers, as a manager that holds it knows them
   * @param reports the nodes' own reports, by node ID
   */
  public static List<Verdict> judge(
      String ingressId, List<Node> nodes, List<String> peers, Map<String, NodeState> reports) {
    // Behind NAT, or with a data path of its own, a node gossips from an address that its record
    // lacks.
    boolean allArePeers = Set.copyOf(peers).size() >= nodes.size();
    List<Verdict> verdicts = new ArrayList<>();
    for (Node node : nodes) {
      NodeState report = reports.get(node.id());
      if (!node.isReady()) {
        verdicts.add(new Verdict(node, false, notReady(node)));
      } else if (report != null) {
        verdicts.add(new Verdict(node, true, report.meshFault(Optional.of(ingressId))));
      } else {
        boolean isPeer =
            allArePeers
                || peers.contains(node.address())
                || peers.contains(node.managerAddress().replaceFirst(":\\d+$", ""));
        String fault =
            node.name() + " (" + node.address() + ") is not among the ingress network's peers";
        verdicts.add(new Verdict(node, false, isPeer ? Optional.empty() : Optional.of(fault)));
      }
    }
    return verdicts;
  }

  /** Judges each node where there should be no ingress network. */
  public static List<Verdict> judgeAbsence(List<Node> nodes, Map<String, NodeState> reports) {
    List<Verdict> verdicts = new ArrayList<>();
    for (Node node : nodes) {
      NodeState report = reports.get(node.id());
      if (report == null) {
        String evidence =
            "the managers have no ingress network; they cannot see this node's own copy";
        verdicts.add(new Verdict(node, false, notReady(node), evidence));
      } else {
        Optional<String> fault =
            report.ownIngressId().map(id -> node.name() + " still holds a deleted ingress network");
        verdicts.add(new Verdict(node, true, fault, "its daemon has no ingress network"));
      }
    }
    return verdicts;
  }

  private static Optional<String> notReady(Node node) {
    return node.isReady() ? Optional.empty() : Optional.of(node.name() + " is " + node.state());
  }
}

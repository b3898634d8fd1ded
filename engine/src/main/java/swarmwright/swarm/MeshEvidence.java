package swarmwright.swarm;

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
   * One node's standing.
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

  /** Whether a node was verified, and by whose word. */
  public enum How implements Word {
    DIRECT,
    MANAGER,
    NO
  }

  /** An entry of a result's {@code nodes} key. */
  public record Verified(String id, String hostname, How verified, String evidence) {}

  private MeshEvidence() {}

  /** What a node's own daemon shows of its bridge. */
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
    return nodes.stream()
        .map(
            node -> {
              NodeState report = reports.get(node.id());
              if (!node.isReady()) {
                return new Verdict(node, false, Optional.of(node.name() + " is " + node.state()));
              }
              if (report != null) {
                return new Verdict(node, true, report.meshFault(Optional.of(ingressId)));
              }
              boolean isPeer =
                  allArePeers
                      || peers.contains(node.address())
                      || peers.contains(node.managerAddress().replaceFirst(":\\d+$", ""));
              return new Verdict(
                  node,
                  false,
                  isPeer
                      ? Optional.empty()
                      : Optional.of(
                          node.name()
                              + " ("
                              + node.address()
                              + ") is not among the ingress network's peers"));
            })
        .toList();
  }

  /** Judges each node where there should be no ingress network. */
  public static List<Verdict> judgeAbsence(List<Node> nodes, Map<String, NodeState> reports) {
    return nodes.stream()
        .map(
            node ->
                Optional.ofNullable(reports.get(node.id()))
                    .map(
                        report ->
                            new Verdict(
                                node,
                                true,
                                report.ghosts(Optional.empty()).stream()
                                    .findFirst()
                                    .map(
                                        ghost ->
                                            node.name() + " still holds a deleted ingress network"),
                                "its daemon has no ingress network"))
                    .orElseGet(
                        () ->
                            new Verdict(
                                node,
                                false,
                                node.isReady()
                                    ? Optional.empty()
                                    : Optional.of(node.name() + " is " + node.state()),
                                "the managers have no ingress network; they cannot see this node's"
                                    + " own copy")))
        .toList();
  }
}

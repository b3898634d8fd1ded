package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.NOT_VERIFIED;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/**
 * Compares an inventory with the managers' list of nodes, by ID, since hostnames may repeat.
 *
 * @param nodeIds by host, the node ID that its init or join returned
 * @param errors by host, why its join failed
 */
public record MemberComparison(
    SwarmLayout layout, Map<String, String> nodeIds, Map<String, String> errors, List<Node> nodes) {
  /** A node as the managers list it. */
  public record Node(String id, String role, String state) {}

  /** Fails, and names each host that is missing, not Ready or in the wrong role. */
  public void requireAll() {
    List<String> missing =
        layout.play().stream()
            .flatMap(host -> lack(host).map(why -> host + ": " + Words.sentence(why)).stream())
            .toList();
    if (!missing.isEmpty()) {
      throw new Failure(
          NOT_VERIFIED,
          "Missing from the swarm. "
              + String.join(" ", missing)
              + " Run this again once that is fixed.");
    }
  }

  private Optional<String> lack(String host) {
    String id = nodeIds.get(host);
    if (id == null) {
      return Optional.of(
          errors.getOrDefault(host, "It was not reached, or failed before its join"));
    }
    Optional<Node> listed = nodes.stream().filter(node -> node.id().equals(id)).findFirst();
    if (listed.isEmpty()) {
      return Optional.of("The managers have no node " + id);
    }
    return listed
        .filter(node -> !node.equals(new Node(id, layout.roleOf(host).toString(), "ready")))
        .map(node -> "The managers list it as a " + node.role() + " that is " + node.state());
  }
}

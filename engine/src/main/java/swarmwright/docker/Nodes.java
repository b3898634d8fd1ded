package swarmwright.docker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A swarm's node records. */
public final class Nodes {
  private final Api api;

  Nodes(Api api) {
    this.api = api;
  }

  /** By name. */
  public List<Node> list() {
    return api.list("/nodes", Node::of).stream()
        .sorted(Comparator.comparing(Node::name).thenComparing(Node::id))
        .toList();
  }

  /** Only a full ID matches. */
  public Optional<Node> find(String id) {
    return api.find("/nodes/" + Api.escape(id)).map(Node::of).filter(node -> node.id().equals(id));
  }

  /** Fails as transient if the node has changed since it was read. */
  public void update(Node node, NodeSpec spec) {
    ObjectNode json =
        Json.object()
            .put("Name", spec.name())
            .put("Role", spec.role())
            .put("Availability", spec.availability());
    api.post(
        "/nodes/" + Api.escape(node.id()) + "/update?version=" + node.version(),
        json.set("Labels", Json.object(spec.labels())));
  }

  /** Without {@code force}, Docker refuses unless the node is Down. */
  public void remove(String id, boolean force) {
    api.delete("/nodes/" + Api.escape(id) + "?force=" + force);
  }
}

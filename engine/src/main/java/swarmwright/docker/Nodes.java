package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import swarmwright.json.Json;

/** A swarm's node records. */
public final class Nodes {
  private final Api api;

  Nodes(Api api) {
    this.api = api;
  }

  /** Lists the nodes, sorted by name. */
  public List<Node> list() {
    return list(Node::of);
  }

  private List<Node> list(Function<JsonNode, Node> view) {
    List<Node> nodes = api.list("/nodes", view);
    Map<String, Long> names =
        nodes.stream().collect(Collectors.groupingBy(Node::name, Collectors.counting()));
    return nodes.stream()
        .map(node -> names.getOrDefault(node.name(), 0L) > 1 ? node.withIdInName() : node)
        .sorted(Comparator.comparing(Node::name).thenComparing(Node::id))
        .toList();
  }

  /**
   * As {@link #list}, but fails as transient while a new leader has yet to hear from a node. It
   * marks them all unknown, and within 30 s each is ready again or down.
   */
  public List<Node> listSettled() {
    return list(
        raw -> {
          Node node = Node.of(raw);
          if (node.state() == NodeStatus.UNKNOWN
              && Json.text(raw, "/Status/Message").contains("leadership change")) {
            throw new DockerException(
                503, "the new leader has not heard from " + node.name() + " yet");
          }
          return node;
        });
  }

  /** Only a full ID matches. */
  public Optional<Node> find(String id) {
    return api.find("/nodes/" + Api.escape(id)).map(Node::of).filter(node -> node.id().equals(id));
  }

  /**
   * Updates the spec, but keeps a run's pause. Fails as transient if the node has changed
   * meanwhile.
   */
  public void update(Node node, NodeSpec spec) {
    write(
        node,
        node.isPausedByRun() && spec.availability() == Availability.ACTIVE ? paused(spec) : spec);
  }

  /** Keeps new tasks off the node until {@link #resume}, which makes it active. */
  public void pause(Node node) {
    write(node, paused(node.spec()));
  }

  public void resume(Node node) {
    write(node, node.spec().withLabel(Node.PAUSE_LABEL, null));
  }

  private static NodeSpec paused(NodeSpec spec) {
    return spec.withAvailability(Availability.PAUSE).withLabel(Node.PAUSE_LABEL, "true");
  }

  private void write(Node node, NodeSpec spec) {
    ObjectNode json =
        Json.object()
            .put("Name", spec.name())
            .put("Role", spec.role().word())
            .put("Availability", spec.availability().word());
    api.post(
        "/nodes/" + Api.escape(node.id()) + "/update?version=" + node.version(),
        json.set("Labels", Json.object(spec.labels())));
  }

  /** Updates the node if {@code change} makes a difference, and returns it as it was read. */
  public Optional<Node> edit(String id, UnaryOperator<NodeSpec> change) {
    Optional<Node> node = find(id);
    node.filter(found -> !change.apply(found.spec()).equals(found.spec()))
        .ifPresent(found -> update(found, change.apply(found.spec())));
    return node;
  }

  /** Without {@code force}, Docker refuses unless the node is Down. */
  public void remove(String id, boolean force) {
    api.delete("/nodes/" + Api.escape(id) + "?force=" + force);
  }
}

package swarmwright.swarm;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import swarmwright.address.Subnet;
import swarmwright.docker.Node;
import swarmwright.docker.ServiceSpec;

/** Tells where the scheduler may put a service's tasks, as far as constraints and limits go. */
public final class Placement {
  private static final Pattern CONSTRAINT = Pattern.compile("\\s*(.+?)\\s*(==|!=)\\s*(.*?)\\s*");

  private Placement() {}

  public static boolean allows(ServiceSpec service, Node node) {
    return meets(service.constraints(), node);
  }

  private static boolean meets(List<String> constraints, Node node) {
    return constraints.stream()
        .map(CONSTRAINT::matcher)
        .filter(Matcher::matches)
        .allMatch(rule -> has(node, rule.group(1), rule.group(3)) == rule.group(2).equals("=="));
  }

  /** How many tasks of the service can run on these nodes, as they stand. */
  public static int room(ServiceSpec service, List<Node> nodes) {
    List<String> constraints = service.constraints();
    int usable =
        (int)
            nodes.stream()
                .filter(
                    node ->
                        node.takesTasks() && (constraints.isEmpty() || meets(constraints, node)))
                .count();
    if (service.isGlobal() || holdsHostPort(service)) {
      return usable;
    }
    return usable == 0 || service.maxReplicasPerNode() > 0
        ? usable * service.maxReplicasPerNode()
        : Integer.MAX_VALUE;
  }

  /** Expects as many tasks as ran before, unless the service was scaled down or has lost nodes. */
  public static int expectedTasks(ServiceSpec service, int ranBefore, List<Node> nodes) {
    return Math.min(
        Math.min(ranBefore, room(service, nodes)),
        service.isGlobal() ? ranBefore : service.replicas());
  }

  public static boolean holdsHostPort(ServiceSpec service) {
    return !service.hostPorts().isEmpty();
  }

  public static boolean isPinnedTo(ServiceSpec service, String nodeId) {
    return service.constraints().stream()
        .map(CONSTRAINT::matcher)
        .anyMatch(
            rule ->
                rule.matches()
                    && rule.group(1).equalsIgnoreCase("node.id")
                    && rule.group(3).equalsIgnoreCase(nodeId));
  }

  private static boolean has(Node node, String key, String value) {
    String lower = key.toLowerCase(Locale.ROOT);
    if (lower.equals("node.ip")) {
      return Subnet.around(value)
          .flatMap(range -> Subnet.around(node.address()).filter(range::contains))
          .isPresent();
    }
    return value.equalsIgnoreCase(
        switch (lower) {
          case "node.id" -> node.id();
          case "node.hostname" -> node.hostname();
          case "node.role" -> node.spec().role().word();
          case "node.platform.os" -> node.os();
          case "node.platform.arch" -> node.architecture();
          default ->
              (lower.startsWith("engine.labels.") ? node.engineLabels() : node.spec().labels())
                  .getOrDefault(key.replaceFirst("(?i)^(node|engine)\\.labels\\.", ""), "");
        });
  }
}

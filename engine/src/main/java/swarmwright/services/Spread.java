package swarmwright.services;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/**
 * Foresees where Swarm would put a service's tasks if it restarted them: on the nodes with the
 * fewest of them, and then the fewest in all.
 */
final class Spread {
  private Spread() {}

  /**
   * Those of the services whose restart, one after another, would spread their own tasks or the
   * nodes' load more evenly.
   */
  static List<Service> worthRestarting(List<Service> services, ClusterState cluster) {
    Map<String, Long> load = Tasks.homes(cluster.tasks());
    List<Service> chosen = new ArrayList<>();
    for (Service service : services) {
      List<String> allowed =
          cluster.nodes().stream()
              .filter(node -> node.takesTasks() && Placement.allows(service.spec(), node))
              .map(Node::id)
              .toList();
      Map<String, Long> now = Tasks.homes(cluster.tasksOf(service));
      if (!allowed.containsAll(now.keySet()) || allowed.isEmpty()) {
        continue;
      }
      Map<String, Long> own = new HashMap<>();
      Map<String, Long> all = new HashMap<>(load);
      now.forEach((node, count) -> all.merge(node, -count, Long::sum));
      Comparator<String> emptiest =
          Comparator.comparing((String node) -> own.getOrDefault(node, 0L))
              .thenComparing(node -> all.getOrDefault(node, 0L));
      for (int task = 0; task < service.spec().replicas(); task++) {
        String node = Collections.min(allowed, emptiest);
        own.merge(node, 1L, Long::sum);
        all.merge(node, 1L, Long::sum);
      }
      if (unevenness(own) < unevenness(now) || unevenness(all) < unevenness(load)) {
        chosen.add(service);
        load = all;
      }
    }
    return chosen;
  }

  /** For the same total, the sum of the squares is least when the counts are equal. */
  private static long unevenness(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(count -> count * count).sum();
  }
}

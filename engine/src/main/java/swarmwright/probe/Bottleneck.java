package swarmwright.probe;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.protocol.Words;

/**
 * The paths that lose large packets. They count as one fault, because one MTU fixes them all.
 *
 * @param to the node that every such path ends at, if there is one; otherwise all their ends
 * @param mtu the largest packet that passes on all of them; the overlays need {@code needed}
 */
public record Bottleneck(Set<String> from, Set<String> to, int mtu, int needed) {
  static Bottleneck of(Map<Hop, Integer> narrow, int needed) {
    Set<String> ends = new TreeSet<>();
    for (Hop hop : narrow.keySet()) {
      ends.addAll(List.of(hop.from(), hop.to()));
    }
    int mtu = Collections.min(narrow.values());
    for (String node : ends) {
      if (ends.size() > 2 && narrow.keySet().stream().allMatch(hop -> hop.touches(node))) {
        Set<String> others = new TreeSet<>(ends);
        others.remove(node);
        return new Bottleneck(others, Set.of(node), mtu, needed);
      }
    }
    return new Bottleneck(ends, ends, mtu, needed);
  }

  public String describe(ProbeScope scope) {
    String others = Words.list(scope.names(from));
    return "Packets over "
        + mtu
        + " bytes are lost "
        + (from.equals(to)
            ? (from.size() == 2 ? "between " : "on paths among ") + others
            : "between " + Words.list(scope.names(to)) + " and each of " + others)
        + ", and an overlay with MTU "
        + needed
        + " sends larger ones. Small requests work, and large ones hang";
  }

  public String remedy(ProbeScope scope) {
    return "Set swarm_network_mtu: "
        + mtu
        + ", or raise the MTU of "
        + (to.size() == 1
            ? "the switch port or tunnel of " + Words.list(scope.names(to))
            : "the network between them");
  }
}

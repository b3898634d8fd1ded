package swarmwright.probe;

import java.util.Set;

/**
 * The paths that must work for a plan to be carried out.
 *
 * @param nodes the addresses of the nodes that must reconnect to the managers and their peers
 * @param movesTasks whether new tasks start, on any node, and must then reach each other
 * @param mtu the largest MTU that the plan raises an overlay to, or 0 if it raises none
 */
public record RequiredPaths(Set<String> nodes, boolean movesTasks, int mtu) {
  public boolean isOn(Hop hop) {
    return switch (hop.channel()) {
      case CONTROL, GOSSIP_TCP, GOSSIP_UDP ->
          nodes.contains(hop.from()) || nodes.contains(hop.to());
      case DATA, OVERLAY_TCP, ESP -> movesTasks;
      // With every port open, the fault may be in the network that the plan will recreate.
      case OVERLAY -> false;
    };
  }
}

package swarmwright.probe;

import java.util.Set;

/**
 * What a plan needs of the paths.
 *
 * @param nodes the addresses of those that must reach the managers and their peers afresh
 * @param movesTasks whether tasks start anew, on any node, and must then reach each other
 * @param mtu the largest that it raises an overlay to; 0 if it raises none
 */
public record RequiredPaths(Set<String> nodes, boolean movesTasks, int mtu) {
  public boolean isOn(Hop hop) {
    return switch (hop.channel()) {
      case CONTROL, GOSSIP_TCP, GOSSIP_UDP ->
          nodes.contains(hop.from()) || nodes.contains(hop.to());
      case DATA, OVERLAY_TCP, ESP -> movesTasks;
      // With every port open, the fault may be in what the plan is about to make anew.
      case OVERLAY -> false;
    };
  }
}

package swarmwright.address;

/**
 * An address range that a network, a route or a node uses, or that is reserved.
 *
 * @param name the network's name, or a route's device
 * @param node the key of the only node where it applies, with its {@code hostname}; empty for all
 * @param isPart whether it is an overlay that takes only a range of its subnet, and so can share it
 */
public record Claim(
    Subnet subnet, Kind kind, String name, String node, String hostname, boolean isPart) {
  /** When two claims collide, the one whose kind is listed first should move. */
  public enum Kind {
    BRIDGE,
    OVERLAY,
    OTHER_NETWORK,
    ROUTE,
    NODE_ADDRESS,
    RESERVED
  }

  public static Claim reserved(Subnet subnet) {
    return new Claim(subnet, Kind.RESERVED, "reserved", "", "", false);
  }

  /**
   * Whether the ranges overlap on some node. Overlays that each have an IP range may share a
   * subnet.
   */
  public boolean collidesWith(Claim other) {
    return (node.isEmpty() || other.node.isEmpty() || node.equals(other.node))
        && !(isPart && other.isPart)
        && subnet.overlaps(other.subnet);
  }

  /** Such as "route 10.8.0.0/16 (tun0)". */
  public String title() {
    return switch (kind) {
      case BRIDGE, OVERLAY, OTHER_NETWORK -> "network " + name + " (" + subnet + ")";
      case ROUTE -> "route " + subnet + " (" + name + ")";
      case NODE_ADDRESS -> "the address " + subnet.firstHost() + " of " + name;
      case RESERVED -> "reserved subnet " + subnet;
    };
  }

  @Override
  public String toString() {
    return (kind == Kind.OVERLAY ? "overlay " : "")
        + title()
        + (hostname.isEmpty() ? "" : " on " + hostname);
  }
}

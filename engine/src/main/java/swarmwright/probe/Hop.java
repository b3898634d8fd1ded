package swarmwright.probe;

/**
 * One channel in one direction. Nodes are identified by advertised address, which survives a
 * rejoin.
 */
public record Hop(String from, String to, Channel channel) {
  public boolean touches(String node) {
    return from.equals(node) || to.equals(node);
  }
}

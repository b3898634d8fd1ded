package swarmwright.probe;

/** A kind of traffic between two nodes. */
public enum Channel {
  /** TCP to a manager's port, usually 2377. */
  CONTROL,
  GOSSIP_TCP,
  GOSSIP_UDP,
  /** A datagram to the data-path port. */
  DATA,
  /** An echo across an overlay, there and back. */
  OVERLAY,
  /** A TCP handshake across an overlay that carries echoes. */
  OVERLAY_TCP,
  /** An echo across an encrypted overlay, there and back. */
  ESP;

  public static final int GOSSIP_PORT = 7946;

  /** Whether the test needs a reply, so that a failure may be in either direction. */
  public boolean isRoundTrip() {
    return this == OVERLAY || this == OVERLAY_TCP || this == ESP;
  }

  public boolean isGossip() {
    return this == GOSSIP_TCP || this == GOSSIP_UDP;
  }
}

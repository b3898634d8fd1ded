package swarmwright.detour;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.services.PortRedirect;

/**
 * The TCP connections to published ports, on the machine that the engine runs on. Tests replace it
 * with a fake.
 */
public interface Client {
  /**
   * A connection to a node. Its rules send a trial connection along the path that it has yet to
   * switch to, and any other along the path in use.
   */
  record Attempt(String address, int port, boolean isTrial) {}

  /**
   * Whether the address is this machine's, so that a connection to it would not come from outside.
   */
  boolean isAt(String address);

  /** Those that were answered. Empty if this process may not use a trial's source ports. */
  Optional<Set<Attempt>> connect(List<Attempt> attempts);

  /**
   * Has this machine forget the connections that it has sent on to peers, so that their next packet
   * is answered with a reset. Without the detour's rules the packet might be dropped, and a client
   * would wait in vain.
   */
  void endForwarded(PortRedirect redirect) throws IOException;
}

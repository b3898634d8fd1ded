package swarmwright.swarm;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.address.Subnet;
import swarmwright.platform.ProcNet;

/**
 * The sockets of one network namespace.
 *
 * @param peers the private addresses with which it has a connection
 */
public record Sockets(List<Listener> listeners, Set<String> peers) {
  public static final Sockets NONE = new Sockets(List.of(), Set.of());

  /** A TCP port that listens, or a UDP port that is bound. */
  public record Listener(String protocol, String address, int port) {
    private static final int FIRST_EPHEMERAL_PORT = 32768;

    public boolean isOnEveryAddress() {
      return address.equals("0.0.0.0") || address.equals("::");
    }

    /** Whether clients could rely on it: it is not on loopback, and its port is not ephemeral. */
    public boolean isOffered() {
      return port < FIRST_EPHEMERAL_PORT
          && (isOnEveryAddress() || Subnet.around(address).filter(Subnet::isRoutable).isPresent());
    }

    /** Such as "53/udp". */
    public String service() {
      return port + "/" + protocol;
    }
  }

  /** From lines such as "tcp 0100007F:0035" and "peer 0100007F". */
  static Sockets parse(List<String> lines) {
    List<Listener> listeners = new ArrayList<>();
    Set<String> peers = new TreeSet<>();
    for (String line : lines) {
      String[] fields = line.split("[ :]", -1);
      String address = ProcNet.address(fields[1]);
      if (fields.length > 2) {
        listeners.add(new Listener(fields[0], address, Integer.parseInt(fields[2], 16)));
      } else if (Subnet.around(address).filter(Subnet::isPrivate).isPresent()) {
        peers.add(address);
      }
    }
    return new Sockets(listeners, peers);
  }
}

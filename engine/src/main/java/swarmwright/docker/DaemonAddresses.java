package swarmwright.docker;

import java.util.List;
import java.util.Set;
import swarmwright.address.Mention;

/**
 * The addresses in daemon.json, except those that configure bridges and address pools.
 *
 * @param mentions by key
 * @param metricsAddress the value of metrics-addr, with its port
 */
public record DaemonAddresses(List<Mention> mentions, String metricsAddress) {
  public static final DaemonAddresses NONE = new DaemonAddresses(List.of(), "");

  /**
   * The keys that are updated when a bridge's address changes. "hosts" is not among them, because
   * the daemon opens those sockets before it creates its bridges.
   */
  public static final Set<String> FOLLOWING =
      Set.of("metrics-addr", "dns", "host-gateway-ip", "host-gateway-ips", "ip");

  /** Whether one of the {@link #FOLLOWING} keys contains this address. */
  public boolean follow(String address) {
    return mentions.stream()
        .anyMatch(key -> FOLLOWING.contains(key.place()) && key.addresses().contains(address));
  }
}

package swarmwright.docker;

import java.util.List;
import java.util.Set;
import swarmwright.address.Mention;

/**
 * The addresses in daemon.json, other than those that lay the bridges out.
 *
 * @param mentions by key
 * @param metricsAddress the value of metrics-addr, with its port
 */
public record DaemonAddresses(List<Mention> mentions, String metricsAddress) {
  public static final DaemonAddresses NONE = new DaemonAddresses(List.of(), "");

  /**
   * The keys whose address follows a bridge's. The daemon opens "hosts" before it has its bridges.
   */
  public static final Set<String> FOLLOWING =
      Set.of("metrics-addr", "dns", "host-gateway-ip", "host-gateway-ips", "ip");

  /** Whether a key that can follow a bridge names this address. */
  public boolean follow(String address) {
    return mentions.stream()
        .anyMatch(key -> FOLLOWING.contains(key.place()) && key.addresses().contains(address));
  }
}

package swarmwright.docker;

import java.util.Collection;
import java.util.List;
import swarmwright.address.Subnet;

/**
 * A range from which Docker gives new networks their subnets, each with the prefix length {@code
 * size}. Journals store it.
 */
public record AddressPool(String base, int size) {
  /** The pools that a daemon uses if none are configured. */
  private static final List<AddressPool> BUILT_IN =
      List.of(
          new AddressPool("172.17.0.0/16", 16),
          new AddressPool("172.18.0.0/15", 16),
          new AddressPool("172.20.0.0/14", 16),
          new AddressPool("172.24.0.0/13", 16),
          new AddressPool("192.168.0.0/16", 20));

  public static List<AddressPool> orBuiltIn(List<AddressPool> configured) {
    return configured.isEmpty() ? BUILT_IN : configured;
  }

  public Subnet range() {
    return Subnet.around(base).orElseThrow();
  }

  public boolean overlapsAny(Collection<Subnet> ranges) {
    return Subnet.around(base).filter(own -> ranges.stream().anyMatch(own::overlaps)).isPresent();
  }

  @Override
  public String toString() {
    return base + " in /" + size + "s";
  }
}

package swarmwright.docker;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.protocol.Words;

/**
 * The ranges from which a swarm gives overlays their subnets, each with the prefix length {@code
 * subnetSize}. Journals and saved plans store it.
 *
 * @param dataPathPort the swarm's. A daemon prefers its own pool to the swarm's only if it is given
 *     this too
 */
public record SwarmPool(List<String> ranges, int subnetSize, int dataPathPort) {
  private static final int USUAL_SIZE = 24;
  private static final int USUAL_PORT = 4789;

  public static SwarmPool of(Swarm.Settings made) {
    return new SwarmPool(
        made.addressPools(),
        made.subnetSize() == 0 ? USUAL_SIZE : made.subnetSize(),
        made.dataPathPort() == 0 ? USUAL_PORT : made.dataPathPort());
  }

  /**
   * What a daemon that has this in its state file hands out, in a swarm that was {@code made} so.
   */
  public SwarmPool over(SwarmPool made) {
    return ranges.isEmpty()
        ? made
        : dataPathPort == 0
            ? made.with(Stream.concat(ranges.stream(), made.ranges.stream()).toList())
            : new SwarmPool(ranges, subnetSize, made.dataPathPort);
  }

  public SwarmPool with(List<String> others) {
    return new SwarmPool(others, subnetSize, dataPathPort);
  }

  public List<Subnet> subnets() {
    return ranges.stream().flatMap(range -> Subnet.around(range).stream()).toList();
  }

  public boolean overlapsAny(Collection<Subnet> others) {
    return subnets().stream().anyMatch(own -> others.stream().anyMatch(own::overlaps));
  }

  @Override
  public String toString() {
    return ranges.isEmpty()
        ? "the one that the swarm was made with"
        : Words.list(ranges) + " in /" + subnetSize + "s";
  }
}

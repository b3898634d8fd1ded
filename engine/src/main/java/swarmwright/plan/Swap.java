package swarmwright.plan;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.cluster.NetworkCopy;
import swarmwright.docker.NetworkSpec;

/**
 * One network in place of another.
 *
 * @param doomedId the network that must go, even if it matches {@code to}; empty if none must
 * @param from what an undo brings back
 */
public record Swap(String doomedId, Optional<NetworkSpec> from, Optional<NetworkSpec> to) {
  public boolean removes() {
    return !doomedId.isEmpty();
  }

  /** Whether {@code network} is the outcome. */
  public boolean isMetBy(Optional<NetworkCopy> network) {
    return network
        .map(
            found ->
                !found.id().equals(doomedId)
                    && to.filter(wanted -> wanted.isMetBy(found.spec())).isPresent())
        .orElse(to.isEmpty());
  }

  /** The same swap, from where things stand now, towards {@code target}. */
  public Swap aimedAt(Optional<NetworkSpec> target, Optional<NetworkCopy> present) {
    boolean turnsBack = target.equals(from) && !target.equals(to);
    Swap aim = new Swap(turnsBack ? "" : doomedId, from, target);
    return new Swap(
        present
            .filter(found -> !aim.isMetBy(present) || hasLeftovers(found.spec(), target))
            .map(NetworkCopy::id)
            .orElse(""),
        from,
        target);
  }

  public Swap turnedBack(Optional<NetworkCopy> present) {
    // A forced swap has the same definition on both sides, and the original is as good as any.
    return new Swap("", from, to).aimedAt(from, present);
  }

  /**
   * An option that nobody asked for is the daemon's own, unless a definition that was given up has
   * it.
   */
  private boolean hasLeftovers(NetworkSpec actual, Optional<NetworkSpec> target) {
    return target.isPresent()
        && !target.equals(to)
        && Stream.concat(from.stream(), to.stream())
            .anyMatch(
                other ->
                    addsTo(other.options(), target.get().options(), actual.options())
                        || addsTo(other.labels(), target.get().labels(), actual.labels()));
  }

  private static boolean addsTo(
      Map<String, String> other, Map<String, String> wanted, Map<String, String> actual) {
    return other.entrySet().stream()
        .anyMatch(
            entry ->
                !wanted.containsKey(entry.getKey())
                    && !entry.getKey().equals(NetworkSpec.VXLAN_IDS)
                    && actual.entrySet().contains(entry));
  }
}

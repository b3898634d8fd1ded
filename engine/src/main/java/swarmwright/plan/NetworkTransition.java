package swarmwright.plan;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.NetworkSpec;
import swarmwright.json.StoredAs;
import swarmwright.swarm.NetworkCopy;

/**
 * One network in place of another.
 *
 * @param oldId the network that must go, even if it matches {@code to}; empty if none must
 * @param from what an undo brings back
 */
public record NetworkTransition(
    @StoredAs("doomed_id") String oldId, Optional<NetworkSpec> from, Optional<NetworkSpec> to) {
  public boolean removes() {
    return !oldId.isEmpty();
  }

  /** Whether {@code network} is the outcome. */
  public boolean isMetBy(Optional<NetworkCopy> network) {
    return network
        .map(
            found ->
                !found.id().equals(oldId)
                    && to.filter(wanted -> wanted.isMetBy(found.spec())).isPresent())
        .orElse(to.isEmpty());
  }

  /** The same swap, from where things stand now, towards {@code target}. */
  public NetworkTransition aimedAt(Optional<NetworkSpec> target, Optional<NetworkCopy> present) {
    boolean turnsBack = target.equals(from) && !target.equals(to);
    NetworkTransition aim = new NetworkTransition(turnsBack ? "" : oldId, from, target);
    return new NetworkTransition(
        present
            .filter(found -> !aim.isMetBy(present) || hasLeftovers(found.spec(), target))
            .map(NetworkCopy::id)
            .orElse(""),
        from,
        target);
  }

  public NetworkTransition turnedBack(Optional<NetworkCopy> present) {
    // A forced swap has the same definition on both sides, and the original is as good as any.
    return new NetworkTransition("", from, to).aimedAt(from, present);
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

  /** The network afterwards, in a few words. Empty if it stays as it is. */
  public Optional<String> outcome() {
    if (!removes() && from.equals(to)) {
      return Optional.empty();
    }
    return to.map(
            spec ->
                spec.brief() + (spec.mtu() == NetworkSpec.USUAL_MTU ? "" : ", MTU " + spec.mtu()))
        .or(() -> from.map(old -> old.name() + " (removed)"));
  }
}

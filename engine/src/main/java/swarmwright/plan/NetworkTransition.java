package swarmwright.plan;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.NetworkSpec;
import swarmwright.json.StoredAs;
import swarmwright.swarm.NetworkCopy;

/**
 * The replacement of one network by another. Either side is empty if the network is only created or
 * only removed.
 *
 * @param oldId the network that must go, even if it matches {@code to}; empty if none must
 * @param from what an undo brings back
 */
public record NetworkTransition(
    @StoredAs("doomed_id") String oldId, Optional<NetworkSpec> from, Optional<NetworkSpec> to) {
  public boolean removes() {
    return !oldId.isEmpty();
  }

  /** Whether {@code network} is already the network that this transition is to leave. */
  public boolean isMetBy(Optional<NetworkCopy> network) {
    return network
        .map(
            found ->
                !found.id().equals(oldId)
                    && to.filter(wanted -> wanted.isMetBy(found.spec())).isPresent())
        .orElse(to.isEmpty());
  }

  /** The transition that leads from the {@code present} network to {@code target}. */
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
    // A forced replacement has the same definition on both sides, so an undo can keep the original
    // network.
    return new NetworkTransition("", from, to).aimedAt(from, present);
  }

  /**
   * Whether the network still has an option or label of a definition that the run has given up. Any
   * other extra option was added by the daemon, and does not count.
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

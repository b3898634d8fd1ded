package swarmwright.network;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;

/**
 * Orders changes so that each finds what it needs: free addresses, its configuration, the ingress
 * slot.
 */
final class ChangeOrder {
  private ChangeOrder() {}

  static List<Change> of(List<Change> changes, Obstacles obstacles) {
    // Networks whose subnet Docker picks go last, or it might pick one that another entry names.
    List<Change> waiting = new ArrayList<>(changes);
    waiting.sort(
        Comparator.comparing(
            change -> change.created().filter(spec -> spec.pools().isEmpty()).isPresent()));
    List<Change> ordered = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Optional<Change> ready =
          waiting.stream()
              .filter(change -> waiting.stream().noneMatch(other -> needs(change, other)))
              .findFirst();
      if (ready.isEmpty()) {
        obstacles.add(
            NetworkCode.CONFLICTING_ENTRIES,
            "There is no order for "
                + Words.named("network", waiting.stream().map(Change::name).toList())
                + ": each needs what another still holds. Move one to a free subnet first");
        break;
      }
      ordered.add(ready.get());
      waiting.remove(ready.get());
    }
    return ordered;
  }

  private static boolean needs(Change change, Change other) {
    if (change.name().equals(other.name())) {
      return false;
    }
    Optional<NetworkSpec> freed = other.removed().map(Network::spec);
    return change
            .created()
            .filter(
                spec ->
                    spec.configFrom().equals(other.name())
                        || freed
                            .filter(
                                old ->
                                    (old.ingress() && spec.ingress())
                                        || Guards.compete(spec, old)
                                        || (other.created().isEmpty() && Guards.overlap(spec, old)))
                            .isPresent())
            .isPresent()
        || (change.removed().isPresent()
            && other.created().isEmpty()
            && freed.filter(old -> old.configFrom().equals(change.name())).isPresent());
  }
}

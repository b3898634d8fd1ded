package swarmwright.replace;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;

/**
 * The journal's work.
 *
 * @param doomedId the network that must go even if it matches {@code to}; may be empty
 * @param from what an undo brings back; null for none
 * @param to null for none
 */
record Replacement(
    Subject subject,
    Strategy strategy,
    String doomedId,
    @Nullable NetworkSpec from,
    @Nullable NetworkSpec to,
    List<SavedService> services) {
  static final String OPERATION = "replace-network";

  Optional<NetworkSpec> origin() {
    return Optional.ofNullable(from);
  }

  Optional<NetworkSpec> target() {
    return Optional.ofNullable(to);
  }

  boolean dooms(Network network) {
    return network.id().equals(doomedId)
        || to == null
        || !network.isAllocated()
        || !to.isMetBy(network.spec());
  }

  Replacement aimedAt(Optional<NetworkSpec> target) {
    return new Replacement(
        subject,
        strategy,
        target.equals(origin()) ? "" : doomedId,
        from,
        target.orElse(null),
        services);
  }

  Replacement with(List<SavedService> saved) {
    return new Replacement(subject, strategy, doomedId, from, to, saved);
  }

  List<String> serviceNames() {
    return services.stream().map(SavedService::name).toList();
  }
}

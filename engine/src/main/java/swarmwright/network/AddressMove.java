package swarmwright.network;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import swarmwright.address.AddressSpace;
import swarmwright.address.Claim;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.NetworkTransition;
import swarmwright.swarm.Claims;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/**
 * What one change does to the address space.
 *
 * @param node the key of the node that a local network is on
 * @param freed the ranges of the old network
 * @param taken the ranges of the new network
 */
public record AddressMove(
    NetworkTransition transition, String node, List<Claim> freed, List<Claim> taken) {
  public static AddressMove of(
      NetworkTransition transition, Optional<NetworkSpec> present, NodeState node) {
    Function<Optional<NetworkSpec>, List<Claim>> claims =
        network ->
            network.map(spec -> Claims.of(spec, node.key(), node.hostname())).orElse(List.of());
    boolean replaces = transition.removes() || present.isEmpty();
    return new AddressMove(
        transition,
        node.key(),
        replaces ? claims.apply(present) : List.of(),
        replaces ? claims.apply(transition.to()) : List.of());
  }

  /** The address space after all of these moves. */
  public static AddressSpace intended(Observation observed, List<AddressMove> moves) {
    Set<Claim> claims = Claims.in(observed);
    moves.forEach(move -> move.freed.forEach(claims::remove));
    moves.forEach(move -> claims.addAll(move.taken));
    return new AddressSpace(claims);
  }

  /**
   * Whether {@code other} must come first, because it frees or provides something that this needs.
   */
  public boolean needs(AddressMove other) {
    Optional<NetworkSpec> created = transition.to();
    Optional<NetworkSpec> removed =
        other.transition.from().filter(unused -> other.transition.removes());
    boolean needsAddresses =
        other.freed.stream()
            .filter(old -> !other.taken.contains(old))
            .anyMatch(old -> taken.stream().anyMatch(claim -> claim.collidesWith(old)));
    boolean needsIngressSlot =
        created.filter(NetworkSpec::ingress).isPresent()
            && removed.filter(NetworkSpec::ingress).isPresent();
    boolean removesConfigInUse =
        transition.removes()
            && other.transition.to().isEmpty()
            && isConfiguredBy(removed, transition.from());
    return needsAddresses
        || needsIngressSlot
        || removesConfigInUse
        || isConfiguredBy(created, other.transition.to());
  }

  private static boolean isConfiguredBy(Optional<NetworkSpec> user, Optional<NetworkSpec> config) {
    return user.isPresent()
        && user.map(NetworkSpec::configFrom).equals(config.map(NetworkSpec::name));
  }
}

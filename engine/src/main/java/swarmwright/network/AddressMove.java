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
 * @param freed the ranges of the network that goes, and {@code taken} those of the one that comes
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

  /**
   * The state that a whole run intends: what there is, less what its moves free, with what they
   * take.
   */
  public static AddressSpace intended(Observation seen, List<AddressMove> moves) {
    Set<Claim> claims = Claims.in(seen);
    moves.forEach(move -> move.freed.forEach(claims::remove));
    moves.forEach(move -> claims.addAll(move.taken));
    return new AddressSpace(claims);
  }

  /**
   * Whether {@code other} must come first: it frees addresses, the ingress slot or a configuration,
   * or provides one.
   */
  public boolean needs(AddressMove other) {
    Optional<NetworkSpec> gone =
        other.transition.from().filter(unused -> other.transition.removes());
    return taken.stream()
            .anyMatch(
                claim ->
                    other.freed.stream()
                        .anyMatch(old -> claim.collidesWith(old) && !other.taken.contains(old)))
        || transition
            .to()
            .filter(
                spec ->
                    other
                            .transition
                            .to()
                            .filter(made -> spec.configFrom().equals(made.name()))
                            .isPresent()
                        || (spec.ingress() && gone.filter(NetworkSpec::ingress).isPresent()))
            .isPresent()
        || (transition.removes()
            && other.transition.to().isEmpty()
            && gone.filter(
                    old ->
                        transition
                            .from()
                            .filter(own -> old.configFrom().equals(own.name()))
                            .isPresent())
                .isPresent());
  }
}

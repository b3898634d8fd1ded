package swarmwright.planner;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import swarmwright.address.AddressSpace;
import swarmwright.address.Claim;
import swarmwright.cluster.Claims;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Swap;

/**
 * What one change does to the address space.
 *
 * @param node the key of the node that a local network is on
 * @param freed the ranges of the network that goes, and {@code taken} those of the one that comes
 */
record Move(Swap swap, String node, List<Claim> freed, List<Claim> taken) {
  static Move of(Swap swap, Optional<NetworkSpec> present, NodeState node) {
    Function<Optional<NetworkSpec>, List<Claim>> claims =
        network ->
            network.map(spec -> Claims.of(spec, node.key(), node.hostname())).orElse(List.of());
    boolean swaps = swap.removes() || present.isEmpty();
    return new Move(
        swap,
        node.key(),
        swaps ? claims.apply(present) : List.of(),
        swaps ? claims.apply(swap.to()) : List.of());
  }

  /**
   * The state that a whole run intends: what there is, less what its moves free, with what they
   * take.
   */
  static AddressSpace intended(Observation seen, List<Move> moves) {
    Set<Claim> claims = new LinkedHashSet<>();
    seen.cluster()
        .ifPresent(
            cluster -> {
              cluster
                  .networks()
                  .forEach(network -> claims.addAll(Claims.of(network.spec(), "", "")));
              cluster
                  .nodes()
                  .forEach(node -> claims.addAll(Claims.ofAddress(node.address(), node.name())));
            });
    for (NodeState node : seen.nodes().values()) {
      // A node's copy of a swarm network is the cluster's, or a ghost, which has a guard of its
      // own.
      node.networks().stream()
          .filter(network -> seen.cluster().isEmpty() || !network.spec().isSwarmScoped())
          .forEach(
              network -> claims.addAll(Claims.of(network.spec(), node.key(), node.hostname())));
      claims.addAll(Claims.ofRoutes(node));
      claims.addAll(Claims.ofAddress(node.address(), node.hostname()));
    }
    moves.forEach(move -> move.freed.forEach(claims::remove));
    moves.forEach(move -> claims.addAll(move.taken));
    return new AddressSpace(claims);
  }

  /**
   * Whether {@code other} must come first: it frees addresses, the ingress slot or a configuration,
   * or provides one.
   */
  boolean needs(Move other) {
    Optional<NetworkSpec> gone = other.swap.from().filter(unused -> other.swap.removes());
    return taken.stream()
            .anyMatch(
                claim ->
                    other.freed.stream()
                        .anyMatch(old -> claim.collidesWith(old) && !other.taken.contains(old)))
        || swap.to()
            .filter(
                spec ->
                    other
                            .swap
                            .to()
                            .filter(made -> spec.configFrom().equals(made.name()))
                            .isPresent()
                        || (spec.ingress() && gone.filter(NetworkSpec::ingress).isPresent()))
            .isPresent()
        || (swap.removes()
            && other.swap.to().isEmpty()
            && gone.filter(
                    old ->
                        swap.from().filter(own -> old.configFrom().equals(own.name())).isPresent())
                .isPresent());
  }
}

package swarmwright.services;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.ServiceSpec;
import swarmwright.json.StoredAs;
import swarmwright.plan.NetworkTransition;
import swarmwright.swarm.NetworkRef;

/**
 * One network's share of a change.
 *
 * @param recreates whether it set out to put one network in the place of another, however far it
 *     has got
 * @param before the standalone containers that are on it
 * @param after those that are to be
 */
public record Replacement(
    NetworkRef network,
    boolean recreates,
    @StoredAs("swap") NetworkTransition transition,
    List<SavedContainer> before,
    List<SavedContainer> after) {
  public Replacement with(NetworkTransition transition, List<SavedContainer> after) {
    return new Replacement(network, recreates, transition, before, after);
  }

  /** Whether an unfinished one is what a request for {@code asked} takes over. */
  public boolean concerns(NetworkRef asked) {
    return (asked.isIngress() ? network.isIngress() : asked.name().equals(network.name()))
        || Stream.concat(transition.from().stream(), transition.to().stream())
            .anyMatch(side -> side.name().equals(asked.name()));
  }

  /** Whether the service must leave the network that is to go. */
  public boolean evicts(ServiceSpec service) {
    return transition.removes() && service.uses(transition.oldId(), network.isIngress());
  }

  String restored() {
    return network
        + transition.from().map(old -> " is back as " + old.brief()).orElse(" is absent as before");
  }
}

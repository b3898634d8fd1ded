package swarmwright.services;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.ServiceSpec;
import swarmwright.json.StoredAs;
import swarmwright.plan.NetworkTransition;
import swarmwright.swarm.NetworkRef;

/**
 * What a change does to one network.
 *
 * @param recreates whether the change began as a replacement, however far it has got
 * @param before the standalone containers on it before the change
 * @param after the standalone containers on it afterwards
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

  /** Whether a request for that network takes over this unfinished replacement. */
  public boolean concerns(NetworkRef requested) {
    return (requested.isIngress() ? network.isIngress() : requested.name().equals(network.name()))
        || Stream.concat(transition.from().stream(), transition.to().stream())
            .anyMatch(side -> side.name().equals(requested.name()));
  }

  /** Whether the service must leave the network that is to go. */
  public boolean evicts(ServiceSpec service) {
    return transition.removes() && service.uses(transition.oldId(), network.isIngress());
  }

  String restored() {
    return network
        + transition.from().map(old -> " is back as " + old.brief()).orElse(" is absent as before");
  }

  Replacement withoutContainers() {
    return new Replacement(network, recreates, transition, List.of(), List.of());
  }
}

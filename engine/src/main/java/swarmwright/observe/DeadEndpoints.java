package swarmwright.observe;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.platform.Time;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.Orphans;

/** Finds the endpoints on one daemon whose containers are gone. */
public record DeadEndpoints(Docker docker) {
  private static final Duration RESCAN_DELAY = Duration.ofSeconds(2);

  /**
   * Returns the endpoints that look dead twice, with a pause between. The pause lets an endpoint
   * that is being attached get its sandbox.
   */
  public List<Orphans.Orphan> find(Time time) {
    List<Orphans.Orphan> first = scan(docker.networks().list().stream().map(Network::id).toList());
    if (first.isEmpty()) {
      return first;
    }
    time.sleep(RESCAN_DELAY);
    return scan(first.stream().map(Orphans.Orphan::networkId).distinct().toList()).stream()
        .filter(Set.copyOf(first)::contains)
        .toList();
  }

  /**
   * Returns a network's dead endpoints, except those whose removal would disconnect a container of
   * the same name.
   */
  public List<Endpoint> removable(String networkId) {
    return scan(List.of(networkId)).stream()
        .filter(orphan -> orphan.namesake().isEmpty())
        .map(Orphans.Orphan::endpoint)
        .toList();
  }

  private List<Orphans.Orphan> scan(List<String> networkIds) {
    List<NetworkCopy> networks =
        networkIds.stream()
            .flatMap(id -> docker.networks().inspect(id).stream())
            .map(NetworkCopy::of)
            .toList();
    Orphans orphans = new Orphans(docker.containers().list());
    List<Orphans.Orphan> found = new ArrayList<>();
    for (NetworkCopy network : networks) {
      for (Endpoint endpoint : network.endpoints()) {
        if (orphans.includes(network, endpoint)) {
          Optional<String> namesake = orphans.namesake(endpoint);
          found.add(new Orphans.Orphan(network.id(), network.spec().name(), endpoint, namesake));
        }
      }
    }
    return found;
  }
}

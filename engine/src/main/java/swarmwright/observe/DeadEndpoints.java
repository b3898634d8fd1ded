package swarmwright.observe;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.platform.Time;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.Orphans;

/** Finds the endpoints on one daemon whose containers are gone. */
public record DeadEndpoints(Docker docker) {
  private static final Duration SECOND_LOOK = Duration.ofSeconds(2);

  /**
   * Those that are found twice, with a pause between: an endpoint being attached soon has its
   * sandbox.
   */
  public List<Orphans.Orphan> find(Time time) {
    List<Orphans.Orphan> first = look(docker.networks().list().stream().map(Network::id).toList());
    if (first.isEmpty()) {
      return first;
    }
    time.sleep(SECOND_LOOK);
    return look(first.stream().map(Orphans.Orphan::networkId).distinct().toList()).stream()
        .filter(Set.copyOf(first)::contains)
        .toList();
  }

  /** Those of one network that can be removed without disconnecting a container instead. */
  public List<Endpoint> removable(String networkId) {
    return look(List.of(networkId)).stream()
        .filter(orphan -> orphan.namesake().isEmpty())
        .map(Orphans.Orphan::endpoint)
        .toList();
  }

  private List<Orphans.Orphan> look(List<String> networkIds) {
    List<NetworkCopy> networks =
        networkIds.stream()
            .flatMap(id -> docker.networks().inspect(id).stream())
            .map(NetworkCopy::of)
            .toList();
    Orphans orphans = new Orphans(docker.containers().list());
    return networks.stream()
        .flatMap(
            network ->
                network.endpoints().stream()
                    .filter(endpoint -> orphans.includes(network, endpoint))
                    .map(
                        endpoint ->
                            new Orphans.Orphan(
                                network.id(),
                                network.spec().name(),
                                endpoint,
                                orphans.namesake(endpoint))))
        .toList();
  }
}

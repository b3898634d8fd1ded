package swarmwright.member;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.node.LocalNetwork;
import swarmwright.node.Orphans;
import swarmwright.plan.Run;

/** Finds and removes the endpoints on one daemon whose containers are gone. */
final class DeadEndpoints {
  private static final Duration SECOND_LOOK = Duration.ofSeconds(2);

  /** An endpoint without a container, and its {@link Orphans#namesake}. */
  record Orphan(String networkId, String network, Endpoint endpoint, Optional<String> namesake) {}

  private final Run run;
  private final Docker docker;

  DeadEndpoints(Run run, Docker docker) {
    this.run = run;
    this.docker = docker;
  }

  /**
   * Those that are found twice, with a pause between: an endpoint being attached soon has its
   * sandbox.
   */
  List<Orphan> find() {
    List<Orphan> first = look(docker.networks().list().stream().map(Network::id).toList());
    if (first.isEmpty()) {
      return first;
    }
    run.time().sleep(SECOND_LOOK);
    return look(first.stream().map(Orphan::networkId).distinct().toList()).stream()
        .filter(Set.copyOf(first)::contains)
        .toList();
  }

  /** Returns false if the proof no longer holds. */
  boolean remove(Orphan orphan) {
    if (!look(List.of(orphan.networkId())).contains(orphan)) {
      return false;
    }
    docker.networks().forceDisconnect(orphan.networkId(), orphan.endpoint().name());
    run.waiter()
        .until(
            "endpoint " + orphan.endpoint().name() + " to go",
            () ->
                docker.networks().inspect(orphan.networkId()).stream()
                    .filter(network -> network.endpoints().contains(orphan.endpoint()))
                    .map(
                        network ->
                            "it is still on "
                                + network.name()
                                + ", and only a restart of the daemon will clear it")
                    .toList());
    return true;
  }

  private List<Orphan> look(List<String> networkIds) {
    List<LocalNetwork> networks =
        networkIds.stream()
            .flatMap(id -> docker.networks().inspect(id).stream())
            .map(LocalNetwork::of)
            .toList();
    Orphans orphans = new Orphans(docker.containers().list());
    return networks.stream()
        .flatMap(
            network ->
                network.endpoints().stream()
                    .filter(endpoint -> orphans.includes(network, endpoint))
                    .map(
                        endpoint ->
                            new Orphan(
                                network.id(),
                                network.spec().name(),
                                endpoint,
                                orphans.namesake(endpoint))))
        .toList();
  }
}

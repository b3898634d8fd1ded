package swarmwright.member;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.node.LocalNetwork;
import swarmwright.node.Orphans;
import swarmwright.plan.Run;

/** Finds and removes the endpoints on one daemon whose containers are gone. */
final class DeadEndpoints {
  private static final Duration SECOND_LOOK = Duration.ofSeconds(2);

  /**
   * An endpoint without a container.
   *
   * @param namesake a container that Docker would disconnect instead, as it goes by name or ID
   *     prefix
   */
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
            .map(network -> new LocalNetwork(network.id(), network.spec(), network.endpoints()))
            .toList();
    List<Container> containers = docker.containers().list();
    Orphans orphans = new Orphans(containers);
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
                                containers.stream()
                                    .filter(
                                        container ->
                                            container.name().equals(endpoint.name())
                                                || container.id().startsWith(endpoint.name()))
                                    .map(Container::name)
                                    .findFirst())))
        .toList();
  }
}

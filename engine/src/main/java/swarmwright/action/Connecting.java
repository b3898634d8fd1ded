package swarmwright.action;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;
import static swarmwright.protocol.ErrorCode.NOT_AS_REQUESTED;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import swarmwright.cluster.Holders;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.observe.DeadEndpoints;
import swarmwright.plan.Act.RemoveEndpoint;
import swarmwright.plan.Obstacles;
import swarmwright.plan.SavedContainer;
import swarmwright.protocol.Failure;

/**
 * Connects standalone containers and disconnects them, and removes endpoints that have outlived
 * theirs.
 */
record Connecting(Site site) {
  void disconnect(List<SavedContainer> containers) {
    Endpoints endpoints = new Endpoints(site.node());
    for (Network network : site.observer().read(site.networkChange().network()).stream().toList()) {
      for (SavedContainer each : containers) {
        ensure(
            () -> endpoints.find(each.id(), network).isEmpty(),
            () -> endpoints.disconnect(each.id(), network),
            "Container " + each.name() + " is still connected to " + network.name() + ".");
      }
    }
  }

  void connect(List<SavedContainer> containers) {
    Endpoints endpoints = new Endpoints(site.node());
    Network network = new Swapping(site).present();
    Set<String> existing =
        site.waiter().read("the containers", site.node().containers()::list).stream()
            .map(Container::id)
            .collect(Collectors.toSet());
    // Fixed addresses first, or Docker might hand one to another container.
    for (SavedContainer each :
        containers.stream()
            .sorted(Comparator.comparing(one -> one.choices().fixedAddresses().isEmpty()))
            .toList()) {
      if (existing.contains(each.id())) {
        ensure(
            () ->
                endpoints
                    .find(each.id(), network)
                    .filter(now -> now.fixedAddresses().equals(each.choices().fixedAddresses()))
                    .isPresent(),
            () -> endpoints.connect(each.id(), network, each.choices()),
            "Container "
                + each.name()
                + " is not connected to "
                + network.name()
                + " as it should be.");
      } else {
        site.warn("Container " + each.name() + " was removed during the run.");
      }
    }
  }

  private void ensure(BooleanSupplier isDone, Runnable write, String complaint) {
    try {
      site.waiter()
          .atMost(Holders.RELEASE)
          .persist(
              "Docker",
              () -> {
                if (!isDone.getAsBoolean()) {
                  write.run();
                }
              });
    } catch (DockerException e) {
      throw new Failure(e.code(), complaint + " " + e.getMessage());
    }
    if (!site.waiter().read("the container", isDone::getAsBoolean)) {
      throw new Failure(NOT_AS_REQUESTED, complaint);
    }
  }

  void removeEndpoint(RemoveEndpoint step) {
    Docker docker = site.observer().daemons().dial().apply(step.dockerHost());
    Obstacles obstacles = new Obstacles();
    obstacles.addIf(
        !new DeadEndpoints(docker).removable(step.networkId()).contains(step.endpoint()),
        NETWORK_IN_USE,
        "It is not dead any more");
    obstacles.refuseIfAny(site.change().summary());
    site.waiter()
        .until(
            "endpoint " + step.endpoint().name() + " to go",
            () -> {
              if (new DeadEndpoints(docker).removable(step.networkId()).contains(step.endpoint())) {
                docker.networks().forceDisconnect(step.networkId(), step.endpoint().name());
              }
              return docker.networks().inspect(step.networkId()).stream()
                  .filter(network -> network.endpoints().contains(step.endpoint()))
                  .map(
                      network ->
                          "it is still on "
                              + network.name()
                              + ", and only a restart of the daemon will clear it")
                  .toList();
            });
  }
}

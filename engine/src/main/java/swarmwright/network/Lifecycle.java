package swarmwright.network;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import swarmwright.docker.DockerException;
import swarmwright.docker.Memberships;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Networks;
import swarmwright.plan.Run;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** Creates and removes networks and connections. Each call returns once its result is checked. */
record Lifecycle(Run run) {
  private static final Duration ALLOCATION = Duration.ofSeconds(10);
  private static final Duration USUAL_ALLOCATION = Duration.ofMillis(4);

  private Networks networks() {
    return run.docker().networks();
  }

  /** Leaves nothing behind if the swarm does not allocate the network. */
  Network create(NetworkSpec spec) {
    String id = post(spec);
    if (spec.isSwarmScoped()) {
      run.time().sleep(USUAL_ALLOCATION);
    }
    List<Network> allocated = new ArrayList<>();
    run.briefWaiter(ALLOCATION)
        .tryUntil(
            "the swarm to allocate " + spec.name(),
            () -> {
              networks().inspect(id).filter(Network::isAllocated).ifPresent(allocated::add);
              return allocated.isEmpty() ? List.of("no driver yet") : List.of();
            });
    if (allocated.isEmpty()) {
      networks().remove(id);
      throw new Failure(
          NetworkCode.NOT_ALLOCATED,
          "The swarm accepted network "
              + spec.name()
              + " but did not allocate it, so it was removed again. Usual causes are a subnet or"
              + " VXLAN ID in use, a full address pool, and an unknown IPAM driver. The leader's"
              + " Docker log has the reason.");
    }
    return allocated.get(0);
  }

  private String post(NetworkSpec spec) {
    try {
      return networks().create(spec);
    } catch (DockerException e) {
      // The reply was lost, or the same task on another manager was quicker.
      if (e.isTransient() || e.isConflict()) {
        return named(spec.name())
            .filter(found -> !found.isAllocated() || spec.isMetBy(found.spec()))
            .orElseThrow(() -> e)
            .id();
      }
      throw e;
    }
  }

  Optional<Network> named(String name) {
    return run
        .briefWaiter(Holders.RELEASE)
        .read("the list of networks", () -> networks().list())
        .stream()
        .filter(network -> network.name().equals(name))
        .findFirst();
  }

  void remove(Network network) {
    Holders holders = new Holders(run.docker(), network, Set.of());
    List<String> refusal =
        run.briefWaiter(Holders.RELEASE)
            .tryUntil(
                "the removal of " + network.name(),
                () -> {
                  try {
                    networks().remove(network.id());
                  } catch (DockerException e) {
                    if (!e.getMessage().matches("(?s).*(active endpoints|in use by).*")) {
                      throw e;
                    }
                    holders
                        .stale()
                        .forEach(
                            endpoint -> networks().forceDisconnect(network.id(), endpoint.name()));
                    return List.of(e.getMessage());
                  }
                  return networks().inspect(network.id()).isEmpty()
                      ? List.of()
                      : List.of("This node still has its copy");
                });
    if (!refusal.isEmpty()) {
      List<String> found = holders.all();
      throw new Failure(
          NetworkCode.NETWORK_IN_USE,
          "Network "
              + network.name()
              + " could not be removed. "
              + Words.sentence(refusal.get(0))
              + (found.isEmpty()
                  ? " Nothing visible holds it: the daemon has lost count of its endpoints, and"
                      + " only restarting it helps."
                  : " It is held by " + Words.list(found) + "."));
    }
  }

  void disconnect(Network network, List<Guests.Guest> guests) {
    Memberships memberships = new Memberships(run.docker());
    for (Guests.Guest guest : guests) {
      ensure(
          () -> memberships.find(guest.id(), network).isEmpty(),
          () -> memberships.disconnect(guest.container(), network),
          "Container " + guest.name() + " is still connected to " + network.name() + ".");
    }
  }

  void connect(Network network, List<Guests.Guest> guests) {
    Memberships memberships = new Memberships(run.docker());
    // Fixed addresses first, or Docker might hand one to another container.
    for (Guests.Guest guest :
        guests.stream()
            .sorted(Comparator.comparing(each -> each.settings().fixedAddresses().isEmpty()))
            .toList()) {
      ensure(
          () ->
              memberships
                  .find(guest.id(), network)
                  .filter(now -> now.fixedAddresses().equals(guest.settings().fixedAddresses()))
                  .isPresent(),
          () -> memberships.connect(guest.id(), network, guest.settings()),
          "Container "
              + guest.name()
              + " is not connected to "
              + network.name()
              + " as it should be.");
    }
  }

  private static void ensure(BooleanSupplier isDone, Runnable write, String complaint) {
    if (isDone.getAsBoolean()) {
      return;
    }
    try {
      write.run();
    } catch (DockerException e) {
      if (!e.isTransient() || !isDone.getAsBoolean()) {
        throw new Failure(e.code(), complaint + " " + e.getMessage());
      }
    }
    if (!isDone.getAsBoolean()) {
      throw new Failure(NetworkCode.NOT_AS_REQUESTED, complaint);
    }
  }
}

package swarmwright.network;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;
import static swarmwright.protocol.ErrorCode.NOT_ALLOCATED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Networks;
import swarmwright.observe.DeadEndpoints;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Holders;
import swarmwright.swarm.NetworkRef;

/** Removes and creates a network. */
public record NetworkSwap(StepContext context) {
  /** The allocator answers within moments, or never. */
  private static final Duration ALLOCATION = Duration.ofSeconds(15);

  private static final Duration USUAL_ALLOCATION = Duration.ofMillis(4);

  /** The wait is shorter for a network that no service or node relies on. */
  private Waiter waiter() {
    return isReliedOn() ? context.waiter() : context.waiter().atMost(Holders.RELEASE);
  }

  private boolean isReliedOn() {
    return context.change() instanceof NetworkChange change && change.isReliedOn();
  }

  public void remove(NetworkRef network, String id) {
    List<String> refusal =
        waiter().tryUntil("the removal of " + network, () -> tryRemove(network, id));
    if (!refusal.isEmpty()) {
      List<String> holders = holders(network, id);
      throw new Failure(
          NETWORK_IN_USE,
          "Docker did not remove "
              + network
              + ". "
              + Words.sentence(String.join("; ", refusal))
              + (holders.isEmpty()
                  ? " Nothing visible holds it: the daemon has lost count of its endpoints, and"
                      + " only restarting it helps."
                  : " It is held by " + Words.list(holders) + "."));
    }
  }

  private List<String> tryRemove(NetworkRef network, String id) {
    Networks networks = context.node().networks();
    try {
      // A node's own copy may outlive the cluster's, and cannot be deleted.
      if (!network.inSwarm()
          || context.observer().find(network).filter(found -> found.id().equals(id)).isPresent()) {
        networks.remove(id);
      }
    } catch (DockerException e) {
      if (!e.isInUse()) {
        throw e;
      }
      new DeadEndpoints(context.node())
          .removable(id)
          .forEach(endpoint -> networks.forceDisconnect(id, endpoint.name()));
      return List.of(e.getMessage());
    }
    return context.observer().daemons().readEach(false, docker -> copyOn(docker, id)).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> copyOn(Docker docker, String id) {
    return docker
        .networks()
        .inspect(id)
        .map(copy -> docker.info().hostname() + " has yet to remove its copy");
  }

  private List<String> holders(NetworkRef network, String id) {
    List<Container> containers = context.node().containers().list();
    Optional<ClusterState> cluster =
        network.inSwarm()
            ? Optional.of(context.observer().cluster(Observer.Depth.EVERYTHING))
            : Optional.empty();
    List<String> holders = new ArrayList<>(Holders.of(id, containers, cluster, task -> true));
    for (Endpoint each :
        context.node().networks().inspect(id).map(Network::endpoints).orElse(List.of())) {
      holders.add(
          (each.isContainer() ? "container " : "endpoint ") + each.name() + " on this node");
    }
    return holders;
  }

  public void create(NetworkRef network, NetworkSpec wanted) {
    List<String> made = new ArrayList<>();
    waiter().until("the network to be created", () -> tryCreate(network, wanted, made));
    if (wanted.isSwarmScoped()) {
      awaitAllocation(wanted, made.get(0));
    }
  }

  /** Adds the ID of the network to {@code made} once it exists. */
  private List<String> tryCreate(NetworkRef network, NetworkSpec wanted, List<String> made) {
    try {
      made.add(context.node().networks().create(wanted));
      return List.of();
    } catch (DockerException e) {
      if (!e.isConflict()) {
        throw e;
      }
      // A reply was lost, or the same task on another manager was quicker. Or else the
      // name stays taken until the manager's own copy of the old network is gone.
      Optional<Network> found = context.observer().find(network);
      if (found.filter(other -> other.isAllocated() && !wanted.isMetBy(other.spec())).isPresent()) {
        throw e;
      }
      found.map(Network::id).ifPresent(made::add);
      return found.isPresent() ? List.of() : List.of(e.getMessage());
    }
  }

  private void awaitAllocation(NetworkSpec wanted, String id) {
    Networks networks = context.node().networks();
    context.waiter().time().sleep(USUAL_ALLOCATION);
    Supplier<List<String>> attempt =
        () -> {
          Optional<Network> found = context.read("the new network", () -> networks.inspect(id));
          return found.filter(Network::isAllocated).isPresent()
              ? List.of()
              : List.of("no driver yet");
        };
    String goal = "the swarm to allocate " + wanted.name();
    if (!context.waiter().atMost(ALLOCATION).tryUntil(goal, attempt).isEmpty()) {
      // If services or nodes rely on the network, the undo removes it safely instead.
      if (!isReliedOn()) {
        networks.remove(id);
      }
      throw new Failure(
          NOT_ALLOCATED,
          "The swarm accepted network "
              + wanted.brief()
              + " but did not allocate it. Usual causes are a subnet or VXLAN ID in use, a full"
              + " address pool, and an unknown IPAM driver. The leader's Docker log has the"
              + " reason.");
    }
  }
}

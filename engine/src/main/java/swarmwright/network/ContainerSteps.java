package swarmwright.network;

import static swarmwright.protocol.ErrorCode.CANNOT_CONNECT;
import static swarmwright.protocol.ErrorCode.NOT_AS_REQUESTED;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import swarmwright.docker.Container;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.network.NetworkStep.ConnectContainers;
import swarmwright.network.NetworkStep.DisconnectContainers;
import swarmwright.network.NetworkStep.TryOverlay;
import swarmwright.observe.Daemons;
import swarmwright.observe.ServerSurveyor;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.services.SavedContainer;
import swarmwright.swarm.Holders;
import swarmwright.swarm.NetworkRef;

/** Connects standalone containers and disconnects them. */
record ContainerSteps(StepContext context) {
  /** The containers that were seen to be connected, by the network's name and their own ID. */
  static final Notes.Topic<Boolean> CONNECTED =
      new Notes.Topic<>("connected", Boolean.class, false);

  void disconnect(DisconnectContainers step) {
    onEachNode(
        step.containers(),
        (docker, containers) -> {
          Endpoints endpoints = new Endpoints(docker);
          for (Network network : find(step.network(), containers).stream().toList()) {
            for (SavedContainer each : containers) {
              ensure(
                  () -> endpoints.find(each.id(), network).isEmpty(),
                  () -> endpoints.disconnect(each.id(), network),
                  "Container " + each.name() + " is still connected to " + network.name() + ".");
            }
          }
        });
  }

  void connect(ConnectContainers step) {
    onEachNode(
        step.containers(),
        (docker, containers) -> {
          connect(
              docker,
              find(step.network(), containers)
                  .orElseGet(() -> context.observer().require(step.network())),
              containers);
          containers.stream()
              .filter(SavedContainer::restarts)
              .forEach(each -> restart(docker, each));
          containers.forEach(
              each ->
                  context.notes().put(CONNECTED, step.network().name() + " " + each.id(), true));
        });
  }

  /** Containers that share its network namespace keep the old one unless they restart too. */
  private void restart(Docker docker, SavedContainer container) {
    Set<String> sharing = Set.of("container:" + container.id(), "container:" + container.name());
    List<String> ids =
        context
            .read(
                "the containers",
                () -> ServerSurveyor.standalone(docker, Optional.empty(), Set.of()))
            .stream()
            .filter(
                each ->
                    each.id().equals(container.id())
                        || (each.isUp() && sharing.contains(each.networkMode())))
            .map(ContainerDetail::id)
            .sorted(Comparator.comparing(id -> !id.equals(container.id())))
            .toList();
    for (String id : ids) {
      // Now and then Docker fails to start one that is on two overlays, and a second try helps.
      context.until("container " + container.name() + " to restart", () -> tryRestart(docker, id));
    }
  }

  private static List<String> tryRestart(Docker docker, String id) {
    try {
      docker.containers().restart(id);
      return List.of();
    } catch (DockerException e) {
      return List.of(e.getMessage());
    }
  }

  private void connect(Docker docker, Network network, List<SavedContainer> containers) {
    Endpoints endpoints = new Endpoints(docker);
    Set<String> existing =
        context.read("the containers", docker.containers()::list).stream()
            .map(Container::id)
            .collect(Collectors.toSet());
    // Fixed addresses first, or Docker might hand one to another container.
    List<SavedContainer> inOrder = new ArrayList<>(containers);
    inOrder.sort(Comparator.comparing(each -> each.choices().fixedAddresses().isEmpty()));
    for (SavedContainer each : inOrder) {
      if (existing.contains(each.id())) {
        // On an overlay, Docker also shows an address that it has picked.
        List<String> fixed = each.choices().fixedAddresses();
        ensure(
            () ->
                endpoints
                    .find(each.id(), network)
                    .filter(found -> found.fixedAddresses().containsAll(fixed))
                    .isPresent(),
            () -> endpoints.connect(each.id(), network, each.choices()),
            "Container %s is not connected to %s as it should be."
                .formatted(each.name(), network.name()));
      } else {
        context.warn("Container " + each.name() + " was removed during the run.");
      }
    }
  }

  /** Calls {@code work} for each reachable daemon, with the containers on that daemon's node. */
  private void onEachNode(
      List<SavedContainer> containers, BiConsumer<Docker, List<SavedContainer>> work) {
    if (containers.get(0).nodeId().isEmpty()) {
      work.accept(context.node(), containers);
      return;
    }
    Function<Docker, Map.Entry<String, Docker>> identify =
        docker -> Map.entry(docker.info().nodeId(), docker);
    Daemons reachable = context.observer().daemons();
    Map<String, Docker> daemons = new HashMap<>();
    context
        .read("the nodes", () -> reachable.readEach(!context.isUndoing(), identify))
        .forEach(entry -> daemons.put(entry.getKey(), entry.getValue()));
    daemons.forEach(
        (nodeId, docker) -> {
          List<SavedContainer> onNode =
              containers.stream().filter(each -> each.nodeId().equals(nodeId)).toList();
          if (!onNode.isEmpty()) {
            work.accept(docker, onNode);
          }
        });
  }

  /** A worker lists an overlay only while it has a container there, but can always use its name. */
  private Optional<Network> find(NetworkRef network, List<SavedContainer> containers) {
    return containers.get(0).nodeId().isEmpty()
        ? context.observer().read(network)
        : Optional.of(new Network("", NetworkSpec.blank(network.name(), "overlay", false)));
  }

  void tryOverlay(TryOverlay step) {
    Endpoints endpoints = new Endpoints(context.node());
    Network network = new Network("", NetworkSpec.blank(step.name(), "overlay", false));
    context
        .waiter()
        .atMost(Holders.RELEASE)
        .persist("the managers' answer", () -> tryConnect(step, endpoints, network));
  }

  private static void tryConnect(TryOverlay step, Endpoints endpoints, Network network) {
    try {
      if (endpoints.find(step.containerId(), network).isEmpty()) {
        endpoints.connect(step.containerId(), network, Endpoints.Choices.NONE);
      }
    } catch (DockerException e) {
      if (e.isNotAttachable()) {
        throw new Failure(
            CANNOT_CONNECT,
            "The swarm has a network "
                + step.name()
                + ", which is not attachable, and a local one would hide it. Nothing was"
                + " changed.");
      }
      if (!e.isNotFoundOnManager()) {
        throw e;
      }
    }
  }

  private void ensure(BooleanSupplier isDone, Runnable write, String complaint) {
    try {
      context
          .waiter()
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
    if (!context.read("the container", isDone::getAsBoolean)) {
      throw new Failure(NOT_AS_REQUESTED, complaint);
    }
  }
}

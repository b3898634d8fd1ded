package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.SLOW_TO_STOP;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.ContainerState;
import swarmwright.protocol.Words;
import swarmwright.services.SavedService;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.ServerSurvey;

/** What a standalone container loses when it is connected again, or stopped and started. */
final class ContainerChecks {

  private ContainerChecks() {}

  static Stream<Dependency> boundAddresses(CheckInput subject) {
    return subject.onEachContainer(
        (node, container) ->
            container.ports().stream()
                .flatMap(
                    port ->
                        node.bridges().stream()
                            .filter(bridge -> bridge.takesAway(port.address()))
                            .map(
                                bridge ->
                                    Dependency.blocking(
                                        Dependency.id("binding", container.name(), port.port()),
                                        "container "
                                            + container.name()
                                            + " publishes "
                                            + port.port()
                                            + " on "
                                            + port.address()
                                            + ", and could never start again once "
                                            + bridge,
                                        "Create it anew with another address, or remove it"))));
  }

  static Stream<Dependency> ownAddresses(CheckInput subject) {
    return subject.onEachContainer(
        (node, container) ->
            node.restarted.contains(container.id()) && listensOnOwnAddress(subject, node, container)
                ? Stream.of(
                    Dependency.carried(
                        Dependency.id("restart", container.name()),
                        "container "
                            + container.name()
                            + " listens on its own address, so it is restarted with the new one"))
                : Stream.empty());
  }

  private static boolean listensOnOwnAddress(
      CheckInput subject, NodeRemovals node, ContainerDetail container) {
    return !node.networksLeftBy(container).isEmpty()
        && subject
            .servers()
            .host(node.key)
            .filter(host -> !host.portsBoundTo(container.id(), container.addresses()).isEmpty())
            .isPresent();
  }

  /** Docker looks up the network that a container was created on at every connect and start. */
  static Stream<Dependency> firstNetworks(CheckInput subject) {
    return subject.onEachContainer(
        (node, container) -> {
          String first = container.networkMode();
          List<Relocation> left = node.networksLeftBy(container);
          String id = Dependency.id("network", container.name());
          String wayOn =
              "Create it anew with the network's name, which Compose uses from version 2.30, or"
                  + " remove it";
          if (!left.isEmpty() && container.isUp() && isGone(subject, node, container)) {
            return Stream.of(
                Dependency.blocking(
                    id,
                    "container "
                        + container.name()
                        + " was created on a network that it has since left and that this node"
                        + " lacks, so Docker could not connect it again",
                    wayOn));
          }
          return left.stream()
              .filter(
                  network ->
                      isIdOf(first, network)
                          && !(first.length() < network.oldId().length()
                              && container.networks().containsKey(first)))
              .map(
                  network ->
                      Dependency.blocking(
                          id,
                          "container "
                              + container.name()
                              + " was created with the ID of network "
                              + network.name()
                              + ", and could never start again with another",
                          wayOn));
        });
  }

  private static boolean isIdOf(String text, Relocation network) {
    return !text.isEmpty()
        && !text.equals(network.name())
        && network.oldId().startsWith(Inventory.shortId(text));
  }

  private static boolean isGone(CheckInput subject, NodeRemovals node, ContainerDetail container) {
    String first = container.networkMode();
    return !first.matches("|default")
        && !container.networks().containsKey(first)
        && Stream.ofNullable(subject.nodes().get(node.key))
            .flatMap(own -> own.networks().stream())
            .noneMatch(
                network -> network.spec().name().equals(first) || network.id().startsWith(first));
  }

  static Stream<Dependency> pickedPorts(CheckInput subject) {
    return subject.onEachContainer(
        (node, container) -> {
          List<String> picked =
              container.ports().stream()
                  .filter(ContainerDetail.PublishedPort::isPicked)
                  .map(port -> port.number() + " for " + port.port())
                  .distinct()
                  .toList();
          return picked.isEmpty() || !node.interrupts(container)
              ? Stream.empty()
              : Stream.of(
                  Dependency.risk(
                      Dependency.id("ports", "container", container.name()),
                      "Docker picked the "
                          + Words.named("port", picked)
                          + " of container "
                          + container.name()
                          + ", and would pick anew",
                      "Create it anew with a number for each port"));
        });
  }

  static Stream<Dependency> macAddresses(CheckInput subject) {
    return subject.onEachContainer(
        (node, container) ->
            node.networksLeftBy(container).stream()
                .flatMap(
                    network ->
                        Stream.ofNullable(container.networks().get(network.name()))
                            .map(ContainerDetail.Link::chosenMac)
                            .filter(
                                mac ->
                                    !mac.isEmpty()
                                        && subject
                                            .surveyOf(node.key)
                                            .filter(ServerSurvey::dropsMacOnConnect)
                                            .isPresent())
                            .map(
                                mac ->
                                    Dependency.risk(
                                        Dependency.id("mac", container.name()),
                                        "container "
                                            + container.name()
                                            + " has the MAC address "
                                            + mac
                                            + " on network "
                                            + network.name()
                                            + ", which Docker drops when it connects it again",
                                        "Remove it first, and create it anew afterwards"))));
  }

  static Stream<Dependency> names(CheckInput subject) {
    return subject.onEachNode(
        node ->
            subject.containersOf(node).stream()
                .filter(container -> node.leavesForGood && container.isUp())
                .flatMap(
                    container ->
                        container.namingNetworks().stream()
                            .map(network -> Map.entry(network, container.name())))
                .collect(
                    Collectors.groupingBy(
                        Map.Entry::getKey,
                        TreeMap::new,
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList())))
                .entrySet()
                .stream()
                .filter(network -> network.getValue().size() > 1)
                .map(
                    network ->
                        Dependency.risk(
                            Dependency.id("names", network.getKey()),
                            Words.some("container", network.getValue())
                                + " would no longer find each other by name on network "
                                + network.getKey()
                                + ", since a daemon forgets the names as it leaves a swarm",
                            "Stop them first, or restart them afterwards")));
  }

  static Stream<Dependency> states(CheckInput subject) {
    return subject.onEachContainer((node, container) -> state(subject, node, container).stream());
  }

  private static Optional<Dependency> state(
      CheckInput subject, NodeRemovals node, ContainerDetail container) {
    String id = Dependency.id("state", container.name());
    String title = "container " + container.name();
    if (!node.restarts(container)) {
      return Optional.of(
              Dependency.carried(
                  id,
                  title
                      + " has the restart policy "
                      + container.restartPolicy()
                      + ", and is kept from starting with the daemon"))
          .filter(unused -> node.restartsDaemon && container.ignoresAStop());
    }
    long seconds = container.stopSeconds();
    if (seconds < 0
        || (seconds > SavedService.USUAL_GRACE.toSeconds()
            && seconds >= subject.patience().toSeconds())) {
      return Optional.of(
          Dependency.blocking(
                  id,
                  title
                      + " may take "
                      + (seconds < 0 ? "for ever" : seconds + " s")
                      + " to stop, and wait_timeout is "
                      + subject.patience().toSeconds()
                      + " s",
                  "Set it above that, or stop the container first")
              .coded(SLOW_TO_STOP));
    }
    if (container.state() == ContainerState.PAUSED) {
      return Optional.of(
          Dependency.risk(
              id,
              title + " is paused, and would run again from its start",
              "Unpause it or stop it first"));
    }
    return Optional.of(
            Dependency.carried(
                id,
                title
                    + " is on the node's own network, so it stops only with the daemon and starts"
                    + " with it"))
        .filter(unused -> container.isOnHostNetwork());
  }
}

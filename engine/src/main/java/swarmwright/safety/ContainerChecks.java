package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.SLOW_TO_STOP;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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

  static Stream<Dependency> boundAddresses(CheckInput input) {
    return input.onEachContainer(ContainerChecks::boundAddresses);
  }

  private static void boundAddresses(
      NodeRemovals node, ContainerDetail container, List<Dependency> found) {
    for (ContainerDetail.PublishedPort port : container.ports()) {
      for (Relocation bridge : node.bridges()) {
        if (bridge.takesAway(port.address())) {
          String id = Dependency.id("binding", container.name(), port.port());
          String what =
              "container %s publishes %s on %s, and could never start again once %s"
                  .formatted(container.name(), port.port(), port.address(), bridge);
          found.add(
              Dependency.blocking(id, what, "Create it anew with another address, or remove it"));
        }
      }
    }
  }

  static Stream<Dependency> ownAddresses(CheckInput input) {
    return input.onEachContainer(
        (node, container, found) -> {
          if (node.restarted.contains(container.id())
              && listensOnOwnAddress(input, node, container)) {
            String what =
                "container "
                    + container.name()
                    + " listens on its own address, so it is restarted with the new one";
            found.add(Dependency.carried(Dependency.id("restart", container.name()), what));
          }
        });
  }

  private static boolean listensOnOwnAddress(
      CheckInput input, NodeRemovals node, ContainerDetail container) {
    return !node.networksLeftBy(container).isEmpty()
        && input
            .servers()
            .host(node.key)
            .filter(host -> !host.portsBoundTo(container.id(), container.addresses()).isEmpty())
            .isPresent();
  }

  /** Docker looks up the network that a container was created on at every connect and start. */
  static Stream<Dependency> firstNetworks(CheckInput input) {
    return input.onEachContainer(
        (node, container, found) -> {
          String first = container.networkMode();
          List<Relocation> left = node.networksLeftBy(container);
          String id = Dependency.id("network", container.name());
          String wayOn =
              "Create it anew with the network's name, which Compose uses from version 2.30, or"
                  + " remove it";
          if (!left.isEmpty() && container.isUp() && isGone(input, node, container)) {
            String what =
                "container "
                    + container.name()
                    + " was created on a network that it has since left and that this node"
                    + " lacks, so Docker could not connect it again";
            found.add(Dependency.blocking(id, what, wayOn));
            return;
          }
          for (Relocation network : left) {
            boolean isAName =
                first.length() < network.oldId().length()
                    && container.networks().containsKey(first);
            if (isIdOf(first, network) && !isAName) {
              String what =
                  "container %s was created with the ID of network %s"
                          .formatted(container.name(), network.name())
                      + ", and could never start again with another";
              found.add(Dependency.blocking(id, what, wayOn));
            }
          }
        });
  }

  private static boolean isIdOf(String text, Relocation network) {
    return !text.isEmpty()
        && !text.equals(network.name())
        && network.oldId().startsWith(Inventory.shortId(text));
  }

  private static boolean isGone(CheckInput input, NodeRemovals node, ContainerDetail container) {
    String first = container.networkMode();
    return !first.matches("|default")
        && !container.networks().containsKey(first)
        && Stream.ofNullable(input.nodes().get(node.key))
            .flatMap(state -> state.networks().stream())
            .noneMatch(
                network -> network.spec().name().equals(first) || network.id().startsWith(first));
  }

  static Stream<Dependency> pickedPorts(CheckInput input) {
    return input.onEachContainer(
        (node, container, found) -> {
          List<String> picked =
              container.ports().stream()
                  .filter(ContainerDetail.PublishedPort::isPicked)
                  .map(port -> port.number() + " for " + port.port())
                  .distinct()
                  .toList();
          if (!picked.isEmpty() && node.interrupts(container)) {
            String id = Dependency.id("ports", "container", container.name());
            String what =
                "Docker picked the %s of container %s, and would pick anew"
                    .formatted(Words.named("port", picked), container.name());
            found.add(Dependency.risk(id, what, "Create it anew with a number for each port"));
          }
        });
  }

  static Stream<Dependency> macAddresses(CheckInput input) {
    return input.onEachContainer(
        (node, container, found) -> {
          for (Relocation network : node.networksLeftBy(container)) {
            ContainerDetail.Link link = container.networks().get(network.name());
            if (link != null
                && !link.chosenMac().isEmpty()
                && input.surveyOf(node.key).filter(ServerSurvey::dropsMacOnConnect).isPresent()) {
              String what =
                  "container %s has the MAC address %s on network %s"
                          .formatted(container.name(), link.chosenMac(), network.name())
                      + ", which Docker drops when it connects it again";
              String wayOn = "Remove it first, and create it anew afterwards";
              found.add(Dependency.risk(Dependency.id("mac", container.name()), what, wayOn));
            }
          }
        });
  }

  static Stream<Dependency> names(CheckInput input) {
    return input.onEachNode((node, found) -> names(input, node, found));
  }

  private static void names(CheckInput input, NodeRemovals node, List<Dependency> found) {
    Map<String, List<String>> byNetwork = new TreeMap<>();
    for (ContainerDetail container : input.containersOf(node)) {
      if (node.leavesForGood && container.isUp()) {
        for (String network : container.namingNetworks()) {
          byNetwork.computeIfAbsent(network, unused -> new ArrayList<>()).add(container.name());
        }
      }
    }
    byNetwork.values().removeIf(names -> names.size() < 2);
    byNetwork.forEach(
        (network, names) -> {
          String what =
              Words.some("container", names)
                  + " would no longer find each other by name on network "
                  + network
                  + ", since a daemon forgets the names as it leaves a swarm";
          String wayOn = "Stop them first, or restart them afterwards";
          found.add(Dependency.risk(Dependency.id("names", network), what, wayOn));
        });
  }

  static Stream<Dependency> states(CheckInput input) {
    return input.onEachContainer(
        (node, container, found) -> state(input, node, container).ifPresent(found::add));
  }

  private static Optional<Dependency> state(
      CheckInput input, NodeRemovals node, ContainerDetail container) {
    String id = Dependency.id("state", container.name());
    String title = "container " + container.name();
    if (!node.restarts(container)) {
      String what =
          "%s has the restart policy %s, and is kept from starting with the daemon"
              .formatted(title, container.restartPolicy());
      return Optional.of(Dependency.carried(id, what))
          .filter(unused -> node.restartsDaemon && container.ignoresAStop());
    }
    long seconds = container.stopSeconds();
    if (seconds < 0
        || (seconds > SavedService.USUAL_GRACE.toSeconds()
            && seconds >= input.patience().toSeconds())) {
      String what =
          "%s may take %s to stop, and wait_timeout is %s s"
              .formatted(
                  title, seconds < 0 ? "for ever" : seconds + " s", input.patience().toSeconds());
      String wayOn = "Set it above that, or stop the container first";
      return Optional.of(Dependency.blocking(id, what, wayOn).coded(SLOW_TO_STOP));
    }
    if (container.state() == ContainerState.PAUSED) {
      String what = title + " is paused, and would run again from its start";
      return Optional.of(Dependency.risk(id, what, "Unpause it or stop it first"));
    }
    String what =
        title
            + " is on the node's own network, so it stops only with the daemon and starts with it";
    return container.isOnHostNetwork()
        ? Optional.of(Dependency.carried(id, what))
        : Optional.empty();
  }
}

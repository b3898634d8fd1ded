package swarmwright.network;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Suggestions;
import swarmwright.services.Replacement;
import swarmwright.services.SavedContainer;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Servers;

/**
 * Which standalone containers a change disconnects and connects. Service tasks and Docker's own
 * endpoints are never among them.
 */
public final class ContainerMoves {
  private ContainerMoves() {}

  static List<SavedContainer> members(NetworkIntent intent, Optional<Network> network) {
    List<SavedContainer> members = new ArrayList<>();
    if (intent.inventory().isPresent() && network.isPresent()) {
      Inventory inventory = intent.inventory().get();
      for (Container container : inventory.containers()) {
        if (!container.isTask() && container.isOn(network.get())) {
          members.add(
              saved(container, inventory, network.get().name())
                  .with(inventory.choicesOf(container, network.get())));
        }
      }
    }
    members.sort(Comparator.comparing(SavedContainer::name));
    return members;
  }

  /**
   * The containers that are to be on the network. A stopped one has no endpoint, and is always
   * included so that it can start later.
   */
  static List<SavedContainer> wanted(
      NetworkIntent intent, List<SavedContainer> members, Obstacles obstacles) {
    if (!(intent.desired() instanceof DeclaredNetwork task)) {
      return members;
    }
    if (!task.isPresent()) {
      return List.of();
    }
    Inventory inventory = intent.inventory().orElseThrow();
    List<String> names = task.args().get(NetworkOptions.CONNECTED);
    List<SavedContainer> listed = new ArrayList<>();
    for (String name : names) {
      Optional<Container> found =
          inventory
              .container(name)
              .filter(each -> !each.isTask() || !each.networks().containsKey(task.name()));
      if (found.isPresent()) {
        listed.add(saved(found.get(), inventory, task.name()));
      } else {
        String quoted = Suggestions.quote(name);
        obstacles.warn(
            "There is no standalone container " + quoted + " to connect to " + task.name() + ".");
      }
    }
    boolean keepsOthers = names.isEmpty() || task.args().get(NetworkOptions.APPENDS);
    return Stream.concat(
            members.stream()
                .filter(member -> keepsOthers || !member.isUp() || member.isAmong(listed)),
            listed.stream().distinct().filter(each -> !each.isAmong(members)))
        .toList();
  }

  /** The containers to disconnect. Stopped ones are left alone if the network is only removed. */
  public static List<SavedContainer> leaving(Replacement change, boolean isMidway) {
    return Stream.concat(
            change.before().stream(),
            change.after().stream().filter(each -> isMidway && !each.isAmong(change.before())))
        .filter(
            each ->
                each.isAmong(change.after())
                    ? change.transition().removes()
                    : each.isUp() || isMidway)
        .toList();
  }

  /** A program that listens on its container's address must restart when that address changes. */
  static SavedContainer restartingIfBound(
      SavedContainer container, Network network, NodeState home, Servers servers) {
    if (!container.isUp()) {
      return container;
    }
    String node = container.nodeId().isEmpty() ? home.key() : container.nodeId();
    boolean isBound =
        servers.host(node).stream()
            .flatMap(host -> host.socketsOf(container.id()).listeners().stream())
            .anyMatch(
                listener ->
                    network.spec().subnets().stream()
                        .anyMatch(subnet -> subnet.hasHost(listener.address())));
    return isBound ? container.restarting() : container;
  }

  static boolean differ(Replacement change) {
    return !SavedContainer.names(change.before()).equals(SavedContainer.names(change.after()));
  }

  static List<SavedContainer> withoutMacAddresses(List<SavedContainer> containers) {
    return containers.stream().map(each -> each.with(each.choices().withoutMacAddress())).toList();
  }

  private static SavedContainer saved(Container container, Inventory inventory, String network) {
    return new SavedContainer(
        container.id(),
        container.name(),
        container.isUp(),
        Endpoints.Choices.NONE,
        inventory.nodeIds().getOrDefault(container.id(), ""),
        false,
        container.networkMode().equals(network));
  }
}

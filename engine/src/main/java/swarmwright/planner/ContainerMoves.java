package swarmwright.planner;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.Endpoints;
import swarmwright.docker.Network;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Obstacles;
import swarmwright.plan.SavedContainer;
import swarmwright.protocol.Spelling;

/**
 * Which standalone containers a change disconnects and connects. Service tasks and Docker's own
 * endpoints are never among them.
 */
public final class ContainerMoves {
  private ContainerMoves() {}

  static List<SavedContainer> members(Intent.OfNetwork asked, Optional<Network> network) {
    return asked.inventory().stream()
        .flatMap(
            inventory ->
                network.stream()
                    .flatMap(
                        present ->
                            inventory.containers().stream()
                                .filter(container -> !container.isTask() && container.isOn(present))
                                .map(
                                    container ->
                                        saved(
                                            container,
                                            inventory
                                                .choices()
                                                .getOrDefault(present.id(), Map.of())
                                                .getOrDefault(
                                                    container.id(), Endpoints.Choices.NONE)))))
        .sorted(Comparator.comparing(SavedContainer::name))
        .toList();
  }

  /**
   * Those that are to be on the network. A stopped one holds no endpoint, and is always carried
   * over so that it can start.
   */
  static List<SavedContainer> wanted(
      Intent.OfNetwork asked, List<SavedContainer> members, Obstacles obstacles) {
    if (!(asked.wish() instanceof TaskWish task) || !task.isPresent()) {
      return List.of();
    }
    List<String> names = task.args().get(NetworkOptions.CONNECTED);
    List<SavedContainer> listed = new ArrayList<>();
    for (String name : names) {
      asked
          .inventory()
          .orElseThrow()
          .container(name)
          .filter(
              container ->
                  !container.isTask()
                      || container.networks().keySet().stream().noneMatch(task.name()::equals))
          .ifPresentOrElse(
              container -> listed.add(saved(container, Endpoints.Choices.NONE)),
              () ->
                  obstacles.warn(
                      "There is no standalone container "
                          + Spelling.quote(name)
                          + " to connect to "
                          + task.name()
                          + "."));
    }
    boolean keepsOthers = names.isEmpty() || task.args().get(NetworkOptions.APPENDS);
    return Stream.concat(
            members.stream()
                .filter(member -> keepsOthers || !member.isUp() || member.isAmong(listed)),
            listed.stream().distinct().filter(each -> !each.isAmong(members)))
        .toList();
  }

  /**
   * Those to disconnect. A network that goes for good leaves its stopped containers as they are.
   */
  public static List<SavedContainer> leaving(NetworkChange change, boolean isMidway) {
    return Stream.concat(
            change.before().stream(),
            change.after().stream().filter(each -> isMidway && !each.isAmong(change.before())))
        .filter(
            each ->
                each.isAmong(change.after()) ? change.swap().removes() : each.isUp() || isMidway)
        .toList();
  }

  static boolean differ(NetworkChange change) {
    return !SavedContainer.names(change.before()).equals(SavedContainer.names(change.after()));
  }

  static List<SavedContainer> withoutMacAddresses(List<SavedContainer> containers) {
    return containers.stream()
        .map(
            each ->
                new SavedContainer(
                    each.id(), each.name(), each.isUp(), each.choices().withoutMacAddress()))
        .toList();
  }

  private static SavedContainer saved(Container container, Endpoints.Choices choices) {
    return new SavedContainer(container.id(), container.name(), container.isUp(), choices);
  }
}

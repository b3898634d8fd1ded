package swarmwright.safety;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.docker.DaemonAddresses;

/** The addresses in a daemon's own settings. */
final class DaemonChecks {
  private DaemonChecks() {}

  /** Only the daemon's own files say with which addresses it joined. */
  static Stream<Dependency> joinAddresses(CheckInput input) {
    return input.onEachNode(
        (node, found) -> {
          if (node.rejoinsBlindly) {
            found.add(
                Dependency.risk(
                    Dependency.id("rejoin", node.hostname),
                    "the daemon's state file cannot be read from here, so a listen or data-path"
                        + " address of its own would be lost as it joins again",
                    "Set listen_addr and data_path_addr, or run this as root on that node"));
          }
        });
  }

  static Stream<Dependency> daemonSettings(CheckInput input) {
    return input.onEachNode(
        (node, found) ->
            input.surveyOf(node.key).stream()
                .flatMap(survey -> survey.settings().mentions().stream())
                .flatMap(setting -> daemonSetting(node, setting))
                .forEach(found::add));
  }

  private static Stream<Dependency> daemonSetting(NodeRemovals node, Mention setting) {
    String id = Dependency.id("address", "daemon.json", setting.place());
    String title = "the key " + setting.place() + " of daemon.json ";
    Predicate<Subnet> isCarried =
        range ->
            DaemonAddresses.FOLLOWING.contains(setting.place())
                && node.carriedAddresses.containsKey(range.brief());
    List<Subnet> rest = setting.ranges().stream().filter(isCarried.negate()).toList();
    Optional<String> why = node.concern(rest, Set.of());
    if (why.isPresent()) {
      boolean isListenedOn = Set.of("metrics-addr", "hosts").contains(setting.place());
      return Stream.of(
          isListenedOn
              ? Dependency.blocking(
                  id,
                  title + why.get() + ", after which the daemon would not start",
                  "Change that key first")
              : Dependency.risk(id, title + why.get(), "Change that key first"));
    }
    return setting.ranges().stream()
        .filter(isCarried)
        .map(Subnet::brief)
        .map(old -> title + "changes from " + old + " to " + node.carriedAddresses.get(old))
        .map(what -> Dependency.carried(id, what));
  }
}

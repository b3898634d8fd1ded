package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.cluster.Firewall;
import swarmwright.cluster.HostReport;
import swarmwright.cluster.Sockets;
import swarmwright.docker.DaemonAddresses;
import swarmwright.host.Route;
import swarmwright.protocol.Words;

/**
 * What on a server, outside Docker's containers, depends on the addresses or devices of its
 * bridges.
 */
final class HostChecks {
  private HostChecks() {}

  static Stream<Dependency> unreadHosts(Subject subject) {
    return subject.onEachNode(
        node ->
            needsHost(subject, node)
                    && subject.servers().host(node.key).isEmpty()
                    && !subject.servers().isPostponed(node.key)
                ? Stream.of(
                    Dependency.risk(
                        Dependency.id("unseen", node.hostname),
                        "the firewall and the sockets cannot be read, so nothing is known of what"
                            + " depends on the addresses that move",
                        "Run this as root on that node, as the playbooks do with --become"))
                : Stream.empty());
  }

  static boolean needsHost(Subject subject, NodeChanges node) {
    return node.restartsDaemon
        || !node.bridges().isEmpty()
        || subject.containersOf(node).stream().anyMatch(node::interrupts);
  }

  static Stream<Dependency> firewall(Subject subject) {
    return subject.onEachHost(
        (node, host) ->
            host.firewall().rules().stream()
                .filter(rule -> !rule.mention().isEmpty())
                .collect(
                    Collectors.groupingBy(
                        HostChecks::idOf, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .flatMap(
                    alike -> firewall(subject, node, alike.getKey(), alike.getValue()).stream()));
  }

  /**
   * Rules that differ only in their addresses are judged together. The first at fault is quoted.
   */
  private static Optional<Dependency> firewall(
      Subject subject, NodeChanges node, String id, List<Firewall.Rule> alike) {
    Set<Subnet> ranges =
        alike.stream()
            .flatMap(rule -> rule.mention().ranges().stream())
            .collect(Collectors.toSet());
    for (Firewall.Rule rule : alike) {
      List<Subnet> own = rule.mention().ranges();
      Optional<String> why =
          node.bridges().stream()
              .flatMap(
                  bridge ->
                      bridge
                          .concern(
                              Collections.disjoint(bridge.unsettled(ranges), own) ? List.of() : own,
                              rule.mention().ids())
                          .stream())
              .findFirst()
              .or(() -> PickedAddresses.concern(subject, node, rule.mention()));
      if (why.isPresent()) {
        return Optional.of(
            Dependency.risk(
                id,
                "the firewall's \""
                    + rule.text()
                    + "\" in "
                    + rule.mention().place()
                    + " "
                    + why.get(),
                "Give the firewall a rule that treats the new addresses as it does the old, or"
                    + " choose others"));
      }
    }
    return Optional.empty();
  }

  static Stream<Dependency> rulesThatYield(Subject subject) {
    return subject.onEachNode(
        node ->
            !node.restartsDaemon
                ? Stream.empty()
                : subject.servers().host(node.key).stream()
                    .flatMap(host -> host.firewall().rules().stream())
                    .filter(Firewall.Rule::yieldsToDocker)
                    .map(
                        rule ->
                            Dependency.risk(
                                idOf(rule),
                                "the firewall's \""
                                    + rule.text()
                                    + "\" would stop blocking, since a daemon that starts empties"
                                    + " its own chains and puts them first in FORWARD",
                                "Move the rule to DOCKER-USER")));
  }

  static String idOf(Firewall.Rule rule) {
    return Dependency.id(
        "firewall",
        rule.mention().place(),
        "%08x".formatted(Mention.shapeOf(rule.text()).hashCode()));
  }

  /** The kernel deletes a route with its device, or with the address of its gateway. */
  static Stream<Dependency> routesThroughBridges(Subject subject) {
    return subject.onEachHost(
        (node, host) ->
            node.bridges().stream()
                .flatMap(
                    bridge ->
                        routesOf(subject, node, host)
                            .filter(
                                route ->
                                    route.device().equals(bridge.device())
                                        && Subnet.around(route.destination())
                                            .filter(bridge.from()::contains)
                                            .isEmpty())
                            .map(
                                route ->
                                    Dependency.risk(
                                        idOf(route),
                                        "the route to "
                                            + route.destination()
                                            + " goes through "
                                            + route.device()
                                            + ", and is lost when "
                                            + bridge,
                                        "Remove the route first, and add it again afterwards"))));
  }

  static String idOf(Route route) {
    return Dependency.id("route", route.destination());
  }

  private static Stream<Route> routesOf(Subject subject, NodeChanges node, HostReport host) {
    return Stream.concat(
            host.routes().stream(),
            Stream.ofNullable(subject.nodes().get(node.key)).flatMap(own -> own.routes().stream()))
        .distinct();
  }

  /** Where the engine runs on the node, its routes count as subnets are picked and checked. */
  static Stream<Dependency> routesToNewRanges(Subject subject) {
    return subject.onEachHost(
        (node, host) ->
            node.bridges().stream()
                .flatMap(
                    bridge ->
                        host.routes().stream()
                            .filter(
                                route ->
                                    !route.isDefault()
                                        && isOfAnother(subject, node, route)
                                        && Subnet.around(route.destination())
                                            .filter(
                                                range ->
                                                    bridge.to().stream().anyMatch(range::overlaps)
                                                        && bridge.from().stream()
                                                            .noneMatch(range::overlaps))
                                            .isPresent())
                            .map(
                                route ->
                                    Dependency.blocking(
                                            idOf(route),
                                            "the route to "
                                                + route.destination()
                                                + " ("
                                                + route.device()
                                                + ") is in the way, as "
                                                + bridge,
                                            "Add it to reserved_subnets, or choose another subnet")
                                        .coded(SUBNET_OVERLAP))));
  }

  private static boolean isOfAnother(Subject subject, NodeChanges node, Route route) {
    return Optional.ofNullable(subject.nodes().get(node.key))
        .filter(
            own ->
                !own.seesHost()
                    && own.bridges().stream()
                        .noneMatch(bridge -> bridge.device().equals(route.device())))
        .isPresent();
  }

  /** Docker gives such a bridge the network's gateway in place of the address that it had. */
  static Stream<Dependency> sharedBridges(Subject subject) {
    return subject.onEachHost(
        (node, host) ->
            node.bridges().stream()
                .flatMap(
                    moved ->
                        Stream.ofNullable(host.bridges().get(moved.device()))
                            .filter(
                                bridge ->
                                    !bridge.otherPorts().isEmpty()
                                        || (!bridge.mayBeDockers() && !moved.keepsAddresses()))
                            .map(
                                bridge ->
                                    Dependency.risk(
                                        Dependency.id("bridge", moved.device()),
                                        "the bridge "
                                            + moved.device()
                                            + " is the server's own"
                                            + (bridge.otherPorts().isEmpty()
                                                ? ""
                                                : ", with "
                                                    + Words.named("interface", bridge.otherPorts()))
                                            + ", and would lose its address as "
                                            + moved,
                                        "Take its subnet out of reserved_subnets, or remove the"
                                            + " network first"))));
  }

  static Stream<Dependency> listeners(Subject subject) {
    return subject.onEachHost(
        (node, host) ->
            host.sockets().listeners().stream()
                .filter(
                    listener ->
                        !host.firewall().dockerPorts().contains(listener.port())
                            && !isDaemons(subject, node, listener))
                .flatMap(
                    listener ->
                        node.bridges().stream()
                            .filter(
                                bridge ->
                                    bridge.takesAway(listener.address()) && isMeant(host, listener))
                            .map(
                                bridge ->
                                    Dependency.risk(
                                        idOf(listener),
                                        "a program listens on "
                                            + listener.address()
                                            + ", port "
                                            + listener.service()
                                            + ", and "
                                            + bridge,
                                        "Find it with \"ss -tulpn\", and have it listen elsewhere"
                                            + " first"))));
  }

  /**
   * Programs such as ntpd and named open each address that they find, and follow when it changes.
   */
  private static boolean isMeant(HostReport host, Sockets.Listener listener) {
    return (listener.protocol().equals("tcp") || listener.isOffered())
        && host.addresses().stream()
            .anyMatch(
                address ->
                    !address.startsWith("127.")
                        && !host.sockets()
                            .listeners()
                            .contains(
                                new Sockets.Listener(
                                    listener.protocol(), address, listener.port())));
  }

  /** The key metrics-addr has a verdict of its own. */
  private static boolean isDaemons(Subject subject, NodeChanges node, Sockets.Listener listener) {
    return subject
        .surveyOf(node.key)
        .flatMap(survey -> HostPort.parse(survey.settings().metricsAddress()))
        .equals(Optional.of(new HostPort(listener.address(), listener.port())));
  }

  static String idOf(Sockets.Listener listener) {
    return Dependency.id("listener", listener.service());
  }

  /**
   * What the node or a container talks to by its default route would be hidden behind the bridge.
   */
  static Stream<Dependency> connections(Subject subject) {
    return subject.onEachHost(
        (node, host) ->
            Stream.concat(Stream.of(host.sockets()), host.containers().values().stream())
                .flatMap(sockets -> sockets.peers().stream())
                .distinct()
                .filter(peer -> !isDockers(subject, node, peer))
                .flatMap(
                    peer ->
                        node.bridges().stream()
                            .filter(bridge -> bridge.takesOver(peer))
                            .map(
                                bridge ->
                                    Dependency.risk(
                                        Dependency.id("connection", peer),
                                        "there is a connection with "
                                            + peer
                                            + ", which would be out of reach as "
                                            + bridge,
                                        "Add its network to reserved_subnets, or choose another"
                                            + " subnet"))));
  }

  private static boolean isDockers(Subject subject, NodeChanges node, String address) {
    return Stream.ofNullable(subject.nodes().get(node.key))
        .flatMap(own -> own.networks().stream())
        .flatMap(network -> network.spec().subnets().stream())
        .anyMatch(subnet -> subnet.hasHost(address));
  }

  /** Only the daemon's own files say with which addresses it joined. */
  static Stream<Dependency> joinAddresses(Subject subject) {
    return subject.onEachNode(
        node ->
            Stream.of(
                    Dependency.risk(
                        Dependency.id("rejoin", node.hostname),
                        "the daemon's state file cannot be read from here, so a listen or data-path"
                            + " address of its own would be lost as it joins again",
                        "Set listen_addr and data_path_addr, or run this as root on that node"))
                .filter(unused -> node.rejoinsBlindly));
  }

  /** Routing rules, the daemon's flags, and the files that name other machines. */
  static Stream<Dependency> texts(Subject subject) {
    return subject.onEachHost(
        (node, host) ->
            host.texts().stream()
                .filter(
                    text ->
                        !text.place().equals(HostReport.DAEMON_FILE)
                            || subject
                                .surveyOf(node.key)
                                .filter(survey -> survey.settings().mentions().isEmpty())
                                .isPresent())
                .flatMap(
                    text ->
                        node.bridges().stream()
                            .flatMap(bridge -> bridge.concern(text.ranges(), text.ids()).stream())
                            .limit(1)
                            .map(
                                why ->
                                    Dependency.risk(
                                        Dependency.id("address", text.place()),
                                        title(text) + " " + why,
                                        "Change that first"))));
  }

  private static String title(Mention text) {
    return text.place()
        .replaceFirst("^" + HostReport.FLAG, "the daemon's flag --")
        .replaceFirst("^file", "the file ")
        .replace("ip-rule", "a rule of \"ip rule\"");
  }

  static Stream<Dependency> daemonSettings(Subject subject) {
    return subject.onEachNode(
        node ->
            subject.surveyOf(node.key).stream()
                .flatMap(survey -> survey.settings().mentions().stream())
                .flatMap(setting -> daemonSetting(node, setting)));
  }

  private static Stream<Dependency> daemonSetting(NodeChanges node, Mention setting) {
    String id = Dependency.id("address", "daemon.json", setting.place());
    String title = "the key " + setting.place() + " of daemon.json ";
    Predicate<Subnet> isCarried =
        range ->
            DaemonAddresses.FOLLOWING.contains(setting.place())
                && node.carriedAddresses.containsKey(range.brief());
    List<Subnet> rest = setting.ranges().stream().filter(isCarried.negate()).toList();
    Optional<String> why =
        node.bridges().stream()
            .flatMap(bridge -> bridge.concern(rest, Set.of()).stream())
            .findFirst();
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
        .map(
            range ->
                Dependency.carried(
                    id,
                    title
                        + "changes from "
                        + range.brief()
                        + " to "
                        + node.carriedAddresses.get(range.brief())));
  }
}

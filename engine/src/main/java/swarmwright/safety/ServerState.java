package swarmwright.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.Container;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.ContainerState;
import swarmwright.docker.ImageName;
import swarmwright.docker.NetworkSpec;
import swarmwright.platform.Route;
import swarmwright.swarm.Firewall;
import swarmwright.swarm.HostReport;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/**
 * The facts about a node that no change of its networks may alter: what runs, what is stopped, what
 * answers and what is closed. One is taken before a change and one after it.
 *
 * @param containers the standalone ones, by name
 * @param host what holds of the server itself, each as words, with the ID of the risk that would
 *     excuse a difference; empty if it was not read
 * @param ports the same of its listening ports; empty too where some may be those of a task that
 *     can move
 * @param subnets those of the networks that the daemon lists
 */
public record ServerState(
    Map<String, OfContainer> containers,
    Optional<Map<String, String>> host,
    Optional<Map<String, String>> ports,
    Set<String> subnets) {
  /**
   * One container.
   *
   * @param facts each as words, with the ID of the risk that would excuse its loss
   */
  public record OfContainer(String id, Map<String, String> facts) {}

  public static ServerState of(
      NodeState node,
      List<ContainerDetail> standalone,
      List<Container> all,
      Optional<HostReport> report) {
    Map<String, OfContainer> containers = new TreeMap<>();
    // One that removes itself is meant to end, and one that keeps failing has no state to keep.
    standalone.stream()
        .filter(each -> !each.isRemovedWhenStopped() && each.state() != ContainerState.RESTARTING)
        .forEach(
            each -> containers.put(each.name(), new OfContainer(each.id(), factsOf(each, report))));
    boolean hasGuests =
        all.stream()
            .anyMatch(
                each ->
                    each.isUp()
                        && each.replicatedService().isPresent()
                        && each.networks().containsKey("host"));
    return new ServerState(
        containers,
        report.map(host -> factsOf(node, host)),
        report.filter(unused -> !hasGuests).map(ServerState::portsOf),
        node.networks().stream()
            .flatMap(network -> network.spec().subnets().stream())
            .map(Subnet::toString)
            .collect(Collectors.toSet()));
  }

  private static Map<String, String> factsOf(
      ContainerDetail container, Optional<HostReport> report) {
    Map<String, String> facts = new TreeMap<>();
    String name = container.name();
    facts.put(
        "was " + (container.isUp() ? container.state() : "stopped"), Dependency.id("state", name));
    facts.put("had the restart policy " + container.restartPolicy(), "");
    container
        .networks()
        .forEach(
            (network, link) -> {
              // A stopped one may list a network by its ID. The step that connects it has checked
              // it.
              if (container.isUp()) {
                facts.put("was on network " + network, "");
              }
              if (!link.chosenMac().isEmpty()) {
                facts.put("had the MAC address " + link.chosenMac(), Dependency.id("mac", name));
              }
            });
    container.ports().stream()
        .filter(port -> port.number() != 0)
        .forEach(
            port ->
                facts.put(
                    "published " + port.port() + " on port " + port.number(),
                    Dependency.id("ports", "container", name)));
    report.filter(unused -> !container.addresses().isEmpty()).stream()
        .flatMap(host -> host.socketsOf(container.id()).listeners().stream())
        .filter(
            listener ->
                listener.isOffered()
                    && (listener.isOnEveryAddress()
                        || container.addresses().contains(listener.address())))
        .forEach(listener -> facts.put("listened on " + listener.service(), ""));
    return facts;
  }

  private static Map<String, String> factsOf(NodeState node, HostReport host) {
    Map<String, String> facts = new TreeMap<>();
    Set<String> devices =
        node.bridges().stream().map(NetworkCopy::device).collect(Collectors.toSet());
    Set<String> gateways =
        node.bridges().stream()
            .flatMap(bridge -> Relocation.gateways(bridge.spec()))
            .collect(Collectors.toSet());
    List<Subnet> dockers =
        node.bridges().stream().flatMap(bridge -> bridge.spec().subnets().stream()).toList();
    host.addresses().stream()
        .filter(
            address ->
                Subnet.around(address).filter(Subnet::isRoutable).isPresent()
                    && !gateways.contains(address))
        .forEach(address -> facts.put("the address " + address, ""));
    for (Route route : host.routes()) {
      boolean isDockers =
          route.device().startsWith("veth")
              || (devices.contains(route.device())
                  && Subnet.around(route.destination()).filter(dockers::contains).isPresent());
      // Routes of IPv6 come and go with the routers' advertisements.
      if (!isDockers && !route.destination().contains(":")) {
        facts.put(
            "the route to " + route.destination() + " through " + route.device(),
            RouteChecks.idOf(route));
      }
    }
    host.firewall().rules().stream()
        .filter(Firewall.Rule::isSteady)
        .forEach(
            rule ->
                facts.put(
                    "the firewall's \"" + rule.text() + "\"",
                    rule.yieldsToDocker() ? FirewallChecks.idOf(rule) : ""));
    return facts;
  }

  private static Map<String, String> portsOf(HostReport host) {
    Map<String, String> facts = new TreeMap<>();
    host.sockets().listeners().stream()
        .filter(
            listener ->
                listener.isOffered()
                    && listener.protocol().equals("tcp")
                    && !host.firewall().dockerPorts().contains(listener.port()))
        .filter(
            listener ->
                listener.isOnEveryAddress()
                    || listener.address().contains(":")
                    || host.addresses().contains(listener.address()))
        .forEach(
            listener ->
                facts.put(
                    "a program on port "
                        + listener.service()
                        + (listener.isOnEveryAddress() ? " of every address" : ""),
                    SocketChecks.idOf(listener)));
    return facts;
  }

  /** How {@code now} differs, in sentences without their full stops. */
  public List<String> differences(ServerState now, Expected expected) {
    List<String> found = new ArrayList<>();
    containers.forEach(
        (name, was) -> {
          // No step removes a container, so one that is gone or new is somebody else's doing.
          OfContainer is = now.containers.get(name);
          if (is != null
              && is.id().equals(was.id())
              && !expected.disconnected().contains(was.id())) {
            onlyIn(was.facts(), is.facts(), expected)
                .forEach(
                    fact ->
                        found.add(
                            "container "
                                + name
                                + " "
                                + fact
                                + " before, and that is no longer so"));
          }
        });
    if (host.isPresent() && now.host.isEmpty()) {
      found.add("its firewall and sockets can no longer be read");
    }
    BiConsumer<Map<String, String>, Map<String, String>> compare =
        (was, is) -> {
          onlyIn(was, is, expected).forEach(fact -> found.add(fact + " is gone"));
          onlyIn(is, was, expected).forEach(fact -> found.add(fact + " is new"));
        };
    host.ifPresent(was -> now.host.ifPresent(is -> compare.accept(was, is)));
    ports.ifPresent(was -> now.ports.ifPresent(is -> compare.accept(was, is)));
    return found;
  }

  private static Stream<String> onlyIn(
      Map<String, String> facts, Map<String, String> others, Expected expected) {
    return facts.entrySet().stream()
        .filter(
            fact ->
                !others.containsKey(fact.getKey())
                    && !expected.accepted().contains(fact.getValue()))
        .map(Map.Entry::getKey);
  }

  /** The tasks among a node's containers that run an image which their service did not. */
  public static List<String> changedImages(List<Container> containers, Expected expected) {
    return containers.stream()
        .filter(
            each ->
                each.isUp()
                    && expected.images().containsKey(each.serviceId())
                    && !expected
                        .images()
                        .getOrDefault(each.serviceId(), Set.of())
                        .contains(ImageName.shortId(each.imageId())))
        .map(
            each ->
                "task "
                    + each.name()
                    + " runs the image "
                    + ImageName.shortId(each.imageId())
                    + ", which its service did not")
        .toList();
  }

  /** The networks that have come into a reserved range since this state, and so are in no plan. */
  public List<String> intruders(NodeState now, Expected expected) {
    List<String> found = new ArrayList<>();
    for (NetworkCopy network : now.networks()) {
      NetworkSpec spec = network.spec();
      spec.subnets().stream()
          .filter(subnet -> !spec.isPlaceholder() && !subnets.contains(subnet.toString()))
          .filter(
              subnet ->
                  expected.reserved().stream()
                      .flatMap(range -> Subnet.around(range).stream())
                      .anyMatch(subnet::overlaps))
          .findFirst()
          .ifPresent(
              subnet ->
                  found.add(
                      "network "
                          + spec.brief()
                          + (spec.isSwarmScoped() ? "" : " on " + now.hostname())));
    }
    return found;
  }
}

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
import swarmwright.swarm.Sockets;

/**
 * The facts about a node that no change of its networks may alter: what runs, what is stopped, what
 * answers and what is closed. Each fact is a phrase, mapped to the ID of the risk that would excuse
 * a difference.
 *
 * @param containers the standalone containers, by name
 * @param host the facts about the server itself; empty if it was not read
 * @param ports its listening ports; also empty if some may belong to a task that can move
 * @param subnets the subnets of the networks that the daemon lists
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
    // Skip containers that were started with --rm, and those in a restart loop.
    standalone.stream()
        .filter(each -> !each.isRemovedWhenStopped() && each.state() != ContainerState.RESTARTING)
        .forEach(
            each -> containers.put(each.name(), new OfContainer(each.id(), factsOf(each, report))));
    boolean hasHostNetworkTasks =
        all.stream()
            .filter(each -> each.isUp() && each.replicatedService().isPresent())
            .anyMatch(each -> each.networks().containsKey("host"));
    return new ServerState(
        containers,
        report.map(host -> factsOf(node, host)),
        report.filter(unused -> !hasHostNetworkTasks).map(ServerState::portsOf),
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
    for (Map.Entry<String, ContainerDetail.Link> link : container.networks().entrySet()) {
      // A stopped container may list a network by its ID. The step that connects it checks it.
      if (container.isUp()) {
        facts.put("was on network " + link.getKey(), "");
      }
      String mac = link.getValue().chosenMac();
      if (!mac.isEmpty()) {
        facts.put("had the MAC address " + mac, Dependency.id("mac", name));
      }
    }
    String portsId = Dependency.id("ports", "container", name);
    container.ports().stream()
        .filter(port -> port.number() != 0)
        .forEach(
            port -> facts.put("published " + port.port() + " on port " + port.number(), portsId));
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
    List<Subnet> bridgeSubnets =
        node.bridges().stream().flatMap(bridge -> bridge.spec().subnets().stream()).toList();
    host.addresses().stream()
        .filter(address -> Subnet.around(address).filter(Subnet::isRoutable).isPresent())
        .filter(address -> !gateways.contains(address))
        .forEach(address -> facts.put("the address " + address, ""));
    for (Route route : host.routes()) {
      boolean isDockers =
          route.device().startsWith("veth")
              || (devices.contains(route.device())
                  && Subnet.around(route.destination())
                      .filter(bridgeSubnets::contains)
                      .isPresent());
      // Routes of IPv6 come and go with the routers' advertisements.
      if (!isDockers && !route.destination().contains(":")) {
        facts.put(
            "the route to " + route.destination() + " through " + route.device(),
            RouteChecks.idOf(route));
      }
    }
    for (Firewall.Rule rule : host.firewall().rules()) {
      if (rule.isSteady()) {
        String id = rule.yieldsToDocker() ? FirewallChecks.idOf(rule) : "";
        facts.put("the firewall's \"" + rule.text() + "\"", id);
      }
    }
    return facts;
  }

  private static Map<String, String> portsOf(HostReport host) {
    Map<String, String> facts = new TreeMap<>();
    for (Sockets.Listener listener : host.sockets().listeners()) {
      boolean isDockers = host.firewall().dockerPorts().contains(listener.port());
      boolean isReachable =
          listener.isOnEveryAddress()
              || listener.address().contains(":")
              || host.addresses().contains(listener.address());
      if (listener.isOffered() && listener.protocol().equals("tcp") && !isDockers && isReachable) {
        String scope = listener.isOnEveryAddress() ? " of every address" : "";
        facts.put("a program on port " + listener.service() + scope, SocketChecks.idOf(listener));
      }
    }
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
                .map(fact -> "container " + name + " " + fact + " before, and that is no longer so")
                .forEach(found::add);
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
        .filter(fact -> !others.containsKey(fact.getKey()))
        .filter(fact -> !expected.accepted().contains(fact.getValue()))
        .map(Map.Entry::getKey);
  }

  /** The tasks among a node's containers that run an image which their service did not. */
  public static List<String> changedImages(List<Container> containers, Expected expected) {
    List<String> found = new ArrayList<>();
    for (Container task : containers) {
      Set<String> before = expected.images().get(task.serviceId());
      if (task.isUp() && before != null && !before.contains(ImageName.shortId(task.imageId()))) {
        String image = ImageName.shortId(task.imageId());
        found.add(
            "task " + task.name() + " runs the image " + image + ", which its service did not");
      }
    }
    return found;
  }

  /** The networks that have come into a reserved range since this state, and so are in no plan. */
  public List<String> intruders(NodeState now, Expected expected) {
    List<String> found = new ArrayList<>();
    List<Subnet> reserved =
        expected.reserved().stream().flatMap(range -> Subnet.around(range).stream()).toList();
    for (NetworkCopy network : now.networks()) {
      NetworkSpec spec = network.spec();
      boolean intrudes =
          spec.subnets().stream()
              .filter(subnet -> !subnets.contains(subnet.toString()))
              .filter(
                  subnet -> !(spec.isSwarmScoped() && expected.known().contains(subnet.toString())))
              .anyMatch(subnet -> subnet.overlapsAny(reserved));
      if (intrudes && !spec.isPlaceholder()) {
        found.add(
            "network " + spec.brief() + (spec.isSwarmScoped() ? "" : " on " + now.hostname()));
      }
    }
    return found;
  }
}

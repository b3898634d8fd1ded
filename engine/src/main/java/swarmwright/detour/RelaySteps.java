package swarmwright.detour;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.address.Subnet;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.safety.Script;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;
import swarmwright.services.TaskSnapshot;
import swarmwright.swarm.Tasks;

/**
 * Starts and removes the relay: a task on each node that forwards published ports to the services'
 * addresses on overlays.
 */
record RelaySteps(StepContext context) {
  private Detour detour() {
    return context.change(NetworkChange.class).detour().orElseThrow();
  }

  void start() {

    List<String> peers = new ArrayList<>();
    context.until("the relay to run", () -> tryStart(peers));
    context.amend(context.change(NetworkChange.class).withDetour(detour().withPeers(peers)));
  }

  private List<String> tryStart(List<String> peers) {
    Docker manager = context.manager();
    List<Service> services = manager.services().list();
    Optional<Service> relay = relayAmong(services);
    ServiceSpec wanted = spec(services, relay.map(each -> routesOf(each.spec())).orElse(List.of()));
    if (relay.isEmpty()) {
      manager.services().create(wanted);
    } else if (!Set.copyOf(routesOf(relay.get().spec())).containsAll(routesOf(wanted))) {
      remove(relay.get());
    } else {
      peers.clear();
      return lacking(relay.get(), peers);
    }
    return List.of("it has yet to start");
  }

  /** Adds the nodes where it runs to {@code peers}. */
  private List<String> lacking(Service relay, List<String> peers) {
    TaskSnapshot snapshot = TaskSnapshot.take(context.manager());
    List<String> outstanding = new ArrayList<>();
    for (Node node : snapshot.nodes()) {
      List<Task> there =
          snapshot.of(relay).stream().filter(task -> task.nodeId().equals(node.id())).toList();
      if (Tasks.running(there) > 0) {
        peers.add(node.reachedAt());
      } else if (node.takesTasks()) {
        outstanding.add("it does not run on " + node.name() + Tasks.trouble(there));
      }
    }
    return peers.isEmpty() && outstanding.isEmpty() ? List.of("no node is active") : outstanding;
  }

  /**
   * A service that is not on its overlay yet has no address there, and no route.
   *
   * <p>One that began to return in halves and was turned back has a new address, but the nodes keep
   * its old one for as long as any of its tasks is on that overlay. It keeps its {@code standing}
   * routes.
   */
  private ServiceSpec spec(List<Service> services, List<String> standing) {
    Map<String, String> networkIds = new HashMap<>();
    context
        .manager()
        .networks()
        .inCluster(network -> true)
        .forEach(network -> networkIds.put(network.name(), network.id()));
    Map<String, Service> byId = new HashMap<>();
    services.forEach(service -> byId.put(service.id(), service));
    Set<String> networks = new TreeSet<>();
    List<String> routes = new ArrayList<>();
    for (Detour.Route route : detour().routes()) {
      String networkId = networkIds.get(route.network());
      if (networkId == null) {
        continue;
      }
      networks.add(networkId);
      Service service = byId.get(route.serviceId());
      if (service == null) {
        continue;
      }
      Optional<String> address = Subnet.address(service.virtualIps().getOrDefault(networkId, ""));
      boolean keepsRoutes =
          detour().movesInHalves(service.id()) && !Halves.isWaitingToLeave(service);
      for (Port port : route.ports()) {
        String from = port.protocol() + "/" + port.published() + "/";
        standing.stream()
            .filter(each -> keepsRoutes && each.startsWith(from))
            .findFirst()
            .or(() -> address.map(to -> from + to + ":" + port.target()))
            .ifPresent(routes::add);
      }
    }
    return Script.RELAY
        .on(context.manager(), routes)
        .asGlobalService(Detour.RELAY, List.copyOf(networks), Map.of("net.ipv4.ip_forward", "1"));
  }

  private static List<String> routesOf(ServiceSpec relay) {
    return relay.command().stream().filter(word -> word.matches("\\w+/\\d+/\\S+")).toList();
  }

  /** The relay stays while any node may still redirect ports to it. */
  void remove() {
    List<String> uncleared = new ArrayList<>();
    for (Node node : context.listNodes()) {
      if (!detour().peers().isEmpty()
          && context.notes().find(PortRedirectSteps.CLEARED, node.id()).isEmpty()) {
        uncleared.add(node.name());
      }
    }
    if (!uncleared.isEmpty()) {
      throw new Failure(
          HOSTS_MISSING,
          "The relay stays, since "
              + Words.list(uncleared)
              + " may still send published ports to it and could not be asked");
    }
    context.persist(
        "the relay to be removed",
        () -> relayAmong(context.manager().services().list()).ifPresent(this::remove));
  }

  private void remove(Service relay) {
    context.manager().services().remove(relay.id());
    context.until(
        "the relay to stop",
        () ->
            TaskSnapshot.take(context.manager()).onReadyNodes(relay).stream()
                .filter(Task::isLive)
                .map(task -> "a task is " + task.state())
                .toList());
  }

  private static Optional<Service> relayAmong(List<Service> services) {
    return services.stream()
        .filter(
            service ->
                service.name().equals(Detour.RELAY)
                    && service.spec().labels().containsKey(Container.OWN_LABEL))
        .findFirst();
  }
}

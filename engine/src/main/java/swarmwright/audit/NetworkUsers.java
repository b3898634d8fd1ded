package swarmwright.audit;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.address.Demand;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;
import swarmwright.docker.Pool;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.swarm.ClusterState;

/** The cluster's services and tasks, indexed by network so that the audit stays linear. */
final class NetworkUsers {
  private final Optional<ClusterState> cluster;
  private final Map<String, String> serviceNames;
  private final Map<String, List<Task>> tasks = new HashMap<>();
  private final Map<String, List<Service>> services = new HashMap<>();

  NetworkUsers(Optional<ClusterState> cluster) {
    this.cluster = cluster;
    serviceNames = cluster.map(ClusterState::serviceNames).orElse(Map.of());
    cluster.ifPresent(this::index);
  }

  private void index(ClusterState state) {
    for (Task task : state.tasks()) {
      for (String id : task.addresses().keySet()) {
        tasks.computeIfAbsent(id, unused -> new ArrayList<>()).add(task);
      }
    }
    for (Service service : state.services()) {
      for (String id : networksOf(service, state)) {
        services.computeIfAbsent(id, unused -> new ArrayList<>()).add(service);
      }
    }
  }

  /** The IDs of the networks that a service needs. */
  static List<String> networksOf(Service service, ClusterState cluster) {
    Set<String> ids = new LinkedHashSet<>();
    service.spec().attachments().forEach(attachment -> ids.add(attachment.target()));
    if (service.spec().usesIngress()) {
      cluster.ingress().ifPresent(ingress -> ids.add(ingress.id()));
    }
    return List.copyOf(ids);
  }

  String serviceName(Task task) {
    return serviceNames.getOrDefault(task.serviceId(), task.serviceId());
  }

  List<Task> tasksOn(AuditedNetwork network) {
    return tasks.getOrDefault(network.id(), List.of());
  }

  List<Service> servicesOn(AuditedNetwork network) {
    return services.getOrDefault(network.id(), List.of());
  }

  /**
   * Returns nothing for a swarm network unless a manager lists it, as a node sees only its own
   * endpoints.
   */
  List<Usage> usage(AuditedNetwork network) {
    if (!network.isSwarmScoped()) {
      List<String> taken =
          network.copies().stream()
              .flatMap(copy -> copy.endpoints().stream())
              .flatMap(endpoint -> Stream.of(endpoint.ipv4(), endpoint.ipv6()))
              .toList();
      return count(network, 0, List.of(), taken);
    }
    List<Network> listed = cluster.map(ClusterState::networks).orElse(List.of());
    if (!network.isOverlay() || listed.stream().noneMatch(each -> each.id().equals(network.id()))) {
      return List.of();
    }
    // Every node has an address on ingress. On other overlays, only nodes with a task have one.
    long nodes =
        network.spec().ingress()
            ? cluster.orElseThrow().nodes().size()
            : tasksOn(network).stream()
                .map(Task::nodeId)
                .filter(id -> !id.isEmpty())
                .distinct()
                .count();
    return count(
        network,
        (int) nodes,
        servicesOn(network).stream()
            .map(service -> service.virtualIps().getOrDefault(network.id(), ""))
            .toList(),
        tasksOn(network).stream()
            .flatMap(task -> task.addresses().getOrDefault(network.id(), List.of()).stream())
            .toList());
  }

  /** The API omits the nodes' addresses, so they are assumed to fill the pools in order. */
  private static List<Usage> count(
      AuditedNetwork network, int nodes, List<String> ofServices, List<String> ofContainers) {
    List<Usage> usages = new ArrayList<>();
    List<Pool> pools = network.spec().pools();
    int unplaced = nodes;
    for (int i = 0; i < pools.size(); i++) {
      Pool pool = pools.get(i);
      Subnet subnet = Subnet.around(pool.subnet()).orElse(null);
      if (subnet == null) {
        continue;
      }
      Subnet range = Subnet.around(pool.ipRange()).orElse(subnet);
      Demand demand =
          new Demand(
              fixed(pool, subnet, range),
              0,
              within(range, ofServices),
              within(range, ofContainers),
              0);
      Usage rest = new Usage(subnet, range.size(), demand);
      boolean isLast =
          pools.subList(i + 1, pools.size()).stream()
              .allMatch(later -> later.subnet().contains(":"));
      int placed =
          !subnet.isIpv4()
              ? 0
              : isLast ? unplaced : rest.free().min(BigInteger.valueOf(unplaced)).intValue();
      unplaced -= placed;
      usages.add(
          new Usage(
              subnet,
              range.size(),
              new Demand(demand.fixed(), placed, demand.services(), demand.containers(), 0)));
    }
    return usages;
  }

  /** The network, broadcast, gateway and auxiliary addresses that fall in the range. */
  private static int fixed(Pool pool, Subnet subnet, Subnet range) {
    boolean hasFirst = range.start().equals(subnet.start());
    boolean hasLast =
        subnet.isIpv4()
            && range.start().add(range.size()).equals(subnet.start().add(subnet.size()));
    return (hasFirst ? 1 : 0)
        + (hasLast ? 1 : 0)
        + (pool.gateway().isEmpty() ? 1 : within(range, List.of(pool.gateway())))
        + within(range, pool.auxAddresses().values());
  }

  private static int within(Subnet range, Collection<String> addresses) {
    return (int)
        addresses.stream()
            .filter(address -> !address.isEmpty())
            .distinct()
            .filter(
                address ->
                    Subnet.around(address.split("/", -1)[0]).filter(range::contains).isPresent())
            .count();
  }
}

package swarmwright.audit;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.Demand;
import swarmwright.address.Subnet;
import swarmwright.docker.Attachment;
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
    cluster.ifPresent(
        known -> {
          known
              .tasks()
              .forEach(
                  task ->
                      task.addresses()
                          .keySet()
                          .forEach(
                              id ->
                                  tasks
                                      .computeIfAbsent(id, unused -> new ArrayList<>())
                                      .add(task)));
          known
              .services()
              .forEach(
                  service ->
                      networksOf(service, known)
                          .forEach(
                              id ->
                                  services
                                      .computeIfAbsent(id, unused -> new ArrayList<>())
                                      .add(service)));
        });
  }

  /** The IDs of the networks that a service needs. */
  static List<String> networksOf(Service service, ClusterState cluster) {
    return Stream.concat(
            service.spec().attachments().stream().map(Attachment::target),
            cluster
                .ingress()
                .filter(unused -> service.spec().usesIngress())
                .map(Network::id)
                .stream())
        .distinct()
        .toList();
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

  /** Empty for a swarm network that no manager vouches for: a node sees only its own share. */
  List<Usage> usage(AuditedNetwork network) {
    if (!network.isSwarmScoped()) {
      List<String> taken =
          network.copies().stream()
              .flatMap(copy -> copy.endpoints().stream())
              .flatMap(endpoint -> Stream.of(endpoint.ipv4(), endpoint.ipv6()))
              .toList();
      return count(network, 0, List.of(), taken);
    }
    if (!network.isOverlay()
        || cluster
            .filter(
                known -> known.networks().stream().anyMatch(each -> each.id().equals(network.id())))
            .isEmpty()) {
      return List.of();
    }
    // Ingress gives every node record an address; another overlay, each node that has a task on it.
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

  /**
   * The API does not give the nodes' addresses, so they fill the pools in the allocator's order.
   */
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
      Demand own =
          new Demand(
              fixed(pool, subnet, range),
              0,
              within(range, ofServices),
              within(range, ofContainers),
              0);
      Usage rest = new Usage(subnet, range.size(), own);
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
              new Demand(own.fixed(), placed, own.services(), own.containers(), 0)));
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

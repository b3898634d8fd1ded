package swarmwright.audit;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.Pool;
import swarmwright.docker.Task;

/** The cluster's services and tasks, indexed by network so that the audit stays linear. */
final class Ledger {
  private final Optional<Cluster> cluster;
  private final Map<String, List<Task>> tasks = new HashMap<>();
  private final Map<String, List<Cluster.Member>> services = new HashMap<>();

  Ledger(Optional<Cluster> cluster) {
    this.cluster = cluster;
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
              .values()
              .forEach(
                  service ->
                      service
                          .networkIds()
                          .forEach(
                              id ->
                                  services
                                      .computeIfAbsent(id, unused -> new ArrayList<>())
                                      .add(service)));
        });
  }

  List<Task> tasksOn(Net network) {
    return tasks.getOrDefault(network.id(), List.of());
  }

  List<Cluster.Member> servicesOn(Net network) {
    return services.getOrDefault(network.id(), List.of());
  }

  /** Empty for a swarm network that no manager vouches for: a node sees only its own share. */
  List<Usage> usage(Net network) {
    if (!network.isSwarmScoped()) {
      List<String> taken =
          network.copies().stream()
              .flatMap(copy -> copy.endpoints().stream())
              .flatMap(endpoint -> Stream.of(endpoint.ipv4(), endpoint.ipv6()))
              .toList();
      return count(network, 0, List.of(), taken);
    }
    if (!network.isOverlay()
        || cluster.filter(known -> known.networks().containsKey(network.id())).isEmpty()) {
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
      Net network, int nodes, List<String> ofServices, List<String> ofContainers) {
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
      Usage rest =
          new Usage(
              subnet,
              range.size(),
              fixed(pool, subnet, range),
              0,
              within(range, ofServices),
              within(range, ofContainers));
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
              subnet, range.size(), rest.fixed(), placed, rest.services(), rest.containers()));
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

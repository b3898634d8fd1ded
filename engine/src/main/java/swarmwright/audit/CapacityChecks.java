package swarmwright.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import swarmwright.address.Subnet;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;
import swarmwright.swarm.ClusterState;

/** Findings about running out of addresses. */
final class CapacityChecks {
  static final int NEARLY_FULL_PERCENT = 80;

  private CapacityChecks() {}

  static List<Finding> of(Evidence evidence, List<AuditedNetwork> networks, NetworkUsers users) {
    List<Finding> findings = new ArrayList<>();
    Map<String, AuditedNetwork> full = new HashMap<>();
    for (AuditedNetwork network : networks) {
      // A network is short of addresses only when all its pools together are.
      List<Usage> pools =
          users.usage(network).stream().filter(usage -> usage.subnet().isIpv4()).toList();
      long size = pools.stream().mapToLong(usage -> usage.size().longValue()).sum();
      long free = pools.stream().mapToLong(usage -> usage.free().longValue()).sum();
      if (size > 0 && (size - free) * 100 >= size * NEARLY_FULL_PERCENT) {
        findings.add(shortage(network, pools, size, free));
        if (free == 0) {
          full.put(network.id(), network);
        }
      }
    }
    evidence.cluster().ifPresent(cluster -> findings.addAll(stuck(cluster, full)));
    return findings;
  }

  private static Finding shortage(AuditedNetwork network, List<Usage> pools, long size, long free) {
    return new Finding(
        free == 0 ? Fault.SUBNET_FULL : Fault.SUBNET_NEARLY_FULL,
        network.subject(),
        network.isSwarmScoped() ? List.of() : network.hostnames(),
        "Network "
            + network.title()
            + (free == 0 ? " is full: " : " is nearly full, with " + free + " free: ")
            + pools.stream()
                .map(usage -> usage.arithmetic() + " in " + usage.subnet())
                .collect(Collectors.joining("; ")),
        network.remedy("a /" + Subnet.prefixFor(size * 2) + " or larger subnet"));
  }

  /** A task leaves the state New as soon as it has its addresses. */
  private static List<Finding> stuck(ClusterState cluster, Map<String, AuditedNetwork> full) {
    Map<String, Long> waiting =
        cluster.tasks().stream()
            .filter(task -> task.state() == TaskState.NEW)
            .collect(Collectors.groupingBy(Task::serviceId, Collectors.counting()));
    List<Finding> findings = new ArrayList<>();
    for (Service service : cluster.services()) {
      long count = waiting.getOrDefault(service.id(), 0L);
      List<String> networks = count == 0 ? List.of() : NetworkUsers.networksOf(service, cluster);
      if (networks.isEmpty()) {
        continue;
      }
      String message =
          "Service "
              + service.name()
              + " has "
              + count
              + (count == 1 ? " task" : " tasks")
              + " stuck in New for want of an address";
      String remedy =
          "Fix any finding about its networks. If there is none, the leader has leaked addresses:"
              + " restart its daemon";
      AuditedNetwork cause =
          networks.stream().filter(full::containsKey).findFirst().map(full::get).orElse(null);
      if (cause != null) {
        message += " on " + cause.name();
        remedy = "Network " + cause.name() + " is full. " + cause.remedy("a larger subnet");
      }
      findings.add(
          new Finding(Fault.TASKS_WITHOUT_ADDRESS, service.id(), List.of(), message, remedy));
    }
    return findings;
  }
}

package swarmwright.replace;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Docker;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.MeshEvidence;
import swarmwright.node.NodeReport;

/**
 * The swarm at one moment.
 *
 * @param network the subject, as the cluster has it
 * @param others the cluster's other networks
 * @param tasks live ones only
 * @param reports by node ID
 */
record Snapshot(
    Optional<Network> network,
    List<Network> others,
    List<String> peers,
    List<Node> nodes,
    List<Service> services,
    List<Task> tasks,
    Map<String, NodeReport> reports) {
  static Snapshot observe(Docker manager, Subject subject, Map<String, NodeReport> reports) {
    List<Network> all = manager.networks().inCluster(each -> true);
    Optional<Network> network = all.stream().filter(each -> subject.is(each.spec())).findFirst();
    List<Task> tasks =
        Stream.concat(
                manager.services().tasks().stream(),
                subject.isIngress() ? Stream.empty() : manager.services().attachments().stream())
            .filter(Task::isLive)
            .toList();
    return new Snapshot(
        network,
        all.stream().filter(other -> !subject.is(other.spec())).toList(),
        peers(manager, network.map(Network::id).orElse("")),
        manager.nodes().listSettled(),
        manager.services().list(),
        tasks,
        reports);
  }

  static List<String> peers(Docker manager, String networkId) {
    return networkId.isEmpty()
        ? List.of()
        : manager.networks().inspect(networkId).map(Network::peers).orElse(List.of());
  }

  /** The network as it could be created again. One that was never allocated shows only its name. */
  Optional<NetworkSpec> spec() {
    return network.map(
        found ->
            found.isAllocated()
                ? found.spec().withoutVxlanIds()
                : NetworkSpec.blank(found.name(), "overlay", found.isIngress())
                    .with(found.name(), List.of(), Map.of(), found.spec().labels()));
  }

  String networkId() {
    return network.map(Network::id).orElse("");
  }

  List<Service> users(Subject subject) {
    return services.stream()
        .filter(service -> subject.isUsedBy(service.spec(), networkId()))
        .toList();
  }

  Map<String, List<Task>> tasksByService() {
    return tasks.stream().collect(Collectors.groupingBy(Task::serviceId));
  }

  List<MeshEvidence.Verdict> verdicts() {
    return network
        .filter(Network::isIngress)
        .map(ingress -> MeshEvidence.judge(ingress.id(), nodes, peers, reports))
        .orElse(List.of());
  }

  /** The nodes that are up and do not serve the ingress network. */
  List<String> unmeshed() {
    return verdicts().stream()
        .filter(verdict -> verdict.node().isReady() && verdict.fault().isPresent())
        .map(verdict -> verdict.node().name())
        .toList();
  }
}

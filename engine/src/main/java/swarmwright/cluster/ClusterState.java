package swarmwright.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.Task;

/**
 * What the managers know, at one moment.
 *
 * @param networks the cluster's own, without any node's ghosts
 * @param peers the addresses that gossip about the ingress network
 * @param tasks the live ones, with those that attach standalone containers
 */
public record ClusterState(
    List<Network> networks,
    List<String> peers,
    List<Node> nodes,
    List<Service> services,
    List<Task> tasks) {
  public Optional<Network> ingress() {
    return networks.stream().filter(Network::isIngress).findFirst();
  }

  /** No node can join an ingress network that was never allocated. */
  public Optional<String> usableIngressId() {
    return ingress().filter(Network::isAllocated).map(Network::id);
  }

  public Optional<Node> node(String id) {
    return nodes.stream().filter(node -> node.id().equals(id)).findFirst();
  }

  public List<Node> nodesBut(String id) {
    return nodes.stream().filter(node -> !node.id().equals(id)).toList();
  }

  public List<Service> usersOf(Network network) {
    return services.stream()
        .filter(service -> service.spec().uses(network.id(), network.isIngress()))
        .toList();
  }

  /** The ranges that placeholders keep the swarm from handing out. */
  public List<Subnet> heldRanges() {
    return networks.stream()
        .map(Network::spec)
        .filter(NetworkSpec::isPlaceholder)
        .flatMap(spec -> spec.subnets().stream())
        .toList();
  }

  public Map<String, String> serviceNames() {
    return services.stream().collect(Collectors.toMap(Service::id, Service::name));
  }

  /** The TCP ports that the routing mesh publishes. */
  public List<Integer> publishedPorts() {
    return services.stream()
        .flatMap(service -> service.ports().stream())
        .filter(port -> port.usesIngress() && port.protocol().equals("tcp"))
        .map(Port::published)
        .sorted()
        .toList();
  }

  /** Whether each node holds the ingress network or, if there is none, is rid of it. */
  public List<MeshEvidence.Verdict> verdicts(Map<String, NodeState> reports) {
    return ingress()
        .map(network -> MeshEvidence.judge(network.id(), nodes, peers, reports))
        .orElseGet(() -> MeshEvidence.judgeAbsence(nodes, reports));
  }
}

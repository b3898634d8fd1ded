package swarmwright.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.docker.SwarmState;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NetworkCopy;

/**
 * One reading of a swarm. Every finding is a pure function of it.
 *
 * @param cluster empty unless a manager answered
 * @param swarmPool the ranges that the leader gives to new overlays
 */
record Evidence(Optional<ClusterState> cluster, List<Survey> surveys, List<String> swarmPool) {
  /** If nodes share a hostname, each survey gets the unique name of its node. */
  Evidence {
    Map<String, String> names =
        cluster.stream()
            .flatMap(known -> known.nodes().stream())
            .filter(node -> !node.hostname().isEmpty() && !node.name().equals(node.hostname()))
            .collect(Collectors.toMap(Node::id, Node::name));
    surveys =
        surveys.stream()
            .map(survey -> survey.named(names.getOrDefault(survey.key(), survey.hostname())))
            .toList();
  }

  /** The surveys of the cluster's nodes. Without a manager, those of all nodes that are active. */
  List<Survey> members() {
    Optional<Set<String>> ids =
        cluster.map(known -> known.nodes().stream().map(Node::id).collect(Collectors.toSet()));
    return surveys.stream()
        .filter(survey -> survey.report().state() == SwarmState.ACTIVE)
        .filter(survey -> ids.map(known -> known.contains(survey.report().id())).orElse(true))
        .toList();
  }

  /** Lists each network once. For a swarm network, the manager's spec is preferred to a node's. */
  List<AuditedNetwork> networks() {
    Map<String, AuditedNetwork> networks = new LinkedHashMap<>();
    for (Network network : swarmNetworks()) {
      networks.put(
          network.id(), new AuditedNetwork(network.id(), network.spec(), new ArrayList<>()));
    }
    for (Survey survey : surveys) {
      for (NetworkCopy local : survey.held()) {
        // Nodes that were cloned from one disk have local networks with the same IDs.
        String key = local.spec().isSwarmScoped() ? local.id() : survey.key() + "/" + local.id();
        networks
            .computeIfAbsent(
                key, unused -> new AuditedNetwork(local.id(), local.spec(), new ArrayList<>()))
            .copies()
            .add(new AuditedNetwork.Copy(survey, local.endpoints()));
      }
    }
    return List.copyOf(networks.values());
  }

  boolean isGhost(AuditedNetwork network) {
    return network.isSwarmScoped()
        && cluster.isPresent()
        && swarmNetworks().stream().noneMatch(each -> each.id().equals(network.id()));
  }

  List<Node> nodes() {
    return cluster.map(ClusterState::nodes).orElse(List.of());
  }

  List<Network> swarmNetworks() {
    return cluster.map(ClusterState::networks).orElse(List.of());
  }

  Map<String, Map<String, AuditedContainer>> containersByNode() {
    return surveys.stream().collect(Collectors.toMap(Survey::key, Survey::containersById));
  }
}

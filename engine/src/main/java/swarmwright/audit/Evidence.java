package swarmwright.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Node;
import swarmwright.docker.SwarmState;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NetworkCopy;

/**
 * One look at a swarm. Every finding is a pure function of it.
 *
 * @param cluster empty unless a manager answered
 * @param swarmPool read only if there are reserved ranges to compare it with
 */
record Evidence(Optional<ClusterState> cluster, List<Survey> surveys, List<String> swarmPool) {
  /** Where nodes share a hostname, each survey takes the name that tells its node apart. */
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

  /** The surveys of the nodes that the cluster has, or of all that say they are in one. */
  List<Survey> members() {
    Optional<Set<String>> ids =
        cluster.map(known -> known.nodes().stream().map(Node::id).collect(Collectors.toSet()));
    return surveys.stream()
        .filter(survey -> survey.report().state() == SwarmState.ACTIVE)
        .filter(survey -> ids.map(known -> known.contains(survey.report().id())).orElse(true))
        .toList();
  }

  /** Every network once: a swarm's as the cluster has it if it does, and each node's own. */
  List<AuditedNetwork> networks() {
    Map<String, AuditedNetwork> all = new LinkedHashMap<>();
    cluster.ifPresent(
        known ->
            known
                .networks()
                .forEach(
                    network ->
                        all.put(
                            network.id(),
                            new AuditedNetwork(network.id(), network.spec(), new ArrayList<>()))));
    for (Survey survey : surveys) {
      for (NetworkCopy local : survey.held()) {
        // Nodes that were cloned from one disk have local networks with the same IDs.
        String key = local.spec().isSwarmScoped() ? local.id() : survey.key() + "/" + local.id();
        all.computeIfAbsent(
                key, unused -> new AuditedNetwork(local.id(), local.spec(), new ArrayList<>()))
            .copies()
            .add(new AuditedNetwork.Copy(survey, local.endpoints()));
      }
    }
    return List.copyOf(all.values());
  }

  boolean isGhost(AuditedNetwork network) {
    return network.isSwarmScoped()
        && cluster
            .filter(
                known ->
                    known.networks().stream().noneMatch(each -> each.id().equals(network.id())))
            .isPresent();
  }
}

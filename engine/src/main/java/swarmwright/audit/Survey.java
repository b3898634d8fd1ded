package swarmwright.audit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.docker.AddressPool;
import swarmwright.docker.Backend;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Inspections;
import swarmwright.docker.SwarmStateFile;
import swarmwright.observe.DaemonSurveyor;
import swarmwright.observe.Observer;
import swarmwright.swarm.DaemonSurvey;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Orphans;

/**
 * What the audit reads on one node. A playbook gathers the surveys and passes them to a manager.
 *
 * @param report the node's state, with the endpoints of every network
 * @param peers the gossip peers of each ingress network, by network ID
 * @param orphans the IDs of the endpoints that have no container
 * @param forPlanning the encoded data that a renumbering's plan needs from the node
 */
public record Survey(
    NodeState report,
    Map<String, List<String>> peers,
    List<Backend> backends,
    List<AuditedContainer> containers,
    Set<String> orphans,
    List<AddressPool> addressPools,
    Optional<DaemonSurvey> daemon,
    Optional<SwarmStateFile.Pools> swarmPools,
    Optional<String> forPlanning) {
  public Survey with(String planningData) {
    return new Survey(
        report,
        peers,
        backends,
        containers,
        orphans,
        addressPools,
        daemon,
        swarmPools,
        Optional.of(planningData));
  }

  /** Makes one request for each network, and none for a task or a container. */
  static Survey take(
      Docker docker, boolean withHost, SystemLabels systemLabels, Optional<Path> daemonConfig) {
    Info info = docker.info();
    NodeState outline = Observer.node(docker, info, withHost);
    Inspections inspections = new Inspections(docker);
    List<NetworkCopy> networks = new ArrayList<>();
    List<Backend> backends = new ArrayList<>();
    Map<String, List<String>> peers = new TreeMap<>();
    for (NetworkCopy listed : outline.networks()) {
      var detail = inspections.network(listed.id()).orElse(null);
      if (detail != null) {
        networks.add(NetworkCopy.of(detail.network()));
        backends.addAll(detail.backends());
        if (detail.network().isIngress()) {
          peers.put(listed.id(), detail.network().peers());
        }
      }
    }
    List<Container> containers = docker.containers().list();
    Map<String, Map<String, String>> images =
        containers.isEmpty() ? Map.of() : inspections.imageLabels();
    List<AuditedContainer> audited = new ArrayList<>();
    for (Container container : containers) {
      Map<String, String> imageLabels = images.getOrDefault(container.imageId(), Map.of());
      audited.add(
          AuditedContainer.of(container, systemLabels.mark(container.labels(), imageLabels)));
    }
    Orphans orphans = new Orphans(containers);
    Set<String> stale = new HashSet<>();
    for (NetworkCopy network : networks) {
      network.endpoints().stream()
          .filter(endpoint -> orphans.includes(network, endpoint))
          .forEach(endpoint -> stale.add(endpoint.id()));
    }
    return new Survey(
        new NodeState(
            outline.id(),
            outline.hostname(),
            outline.address(),
            outline.state(),
            outline.manager(),
            networks,
            outline.seesHost(),
            outline.routes(),
            outline.links(),
            outline.ipvs()),
        peers,
        backends,
        audited,
        stale,
        info.addressPools(),
        daemonConfig
            .filter(unused -> outline.seesHost())
            .map(path -> DaemonSurveyor.survey(docker, path, true)),
        SwarmStateFile.poolsOf(info),
        Optional.empty());
  }

  Survey named(String name) {
    return new Survey(
        report.named(name),
        peers,
        backends,
        containers,
        orphans,
        addressPools,
        daemon,
        swarmPools,
        forPlanning);
  }

  String hostname() {
    return report.hostname();
  }

  String key() {
    return report.key();
  }

  /** The networks that exist on this node. A manager also lists overlays that it has not set up. */
  List<NetworkCopy> held() {
    return report.networks().stream()
        .filter(
            network ->
                !report.manager()
                    || !network.spec().isSwarmScoped()
                    || !network.endpoints().isEmpty())
        .toList();
  }

  Map<String, AuditedContainer> containersById() {
    return containers.stream()
        .collect(Collectors.toMap(AuditedContainer::id, each -> each, (first, second) -> first));
  }
}

package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.platform.Link;
import swarmwright.protocol.Words;

/** Finds ghost, unallocated and hidden networks, MTUs above the link, and stale endpoints. */
final class NetworkChecks {
  private NetworkChecks() {}

  static List<Finding> of(Evidence evidence, List<AuditedNetwork> networks) {
    Set<String> members = evidence.members().stream().map(Survey::key).collect(Collectors.toSet());
    Set<String> swarmNames =
        evidence.swarmNetworks().stream().map(Network::name).collect(Collectors.toSet());
    List<Finding> findings = new ArrayList<>();
    for (AuditedNetwork network : networks) {
      if (evidence.isGhost(network)) {
        network.copies().stream()
            .map(AuditedNetwork.Copy::survey)
            .filter(survey -> members.contains(survey.key()))
            .forEach(survey -> findings.add(ghost(network, survey)));
      } else if (network.isSwarmScoped() && network.spec().driver().isEmpty()) {
        findings.add(unallocated(network));
      } else if (network.isOverlay() && !network.spec().isPlaceholder()) {
        mtu(network, evidence.members()).ifPresent(findings::add);
      } else if (network.spec().isBridge() && !network.isSwarmScoped()) {
        mtu(network, List.of(network.copies().get(0).survey())).ifPresent(findings::add);
      }
      if (!network.isSwarmScoped() && swarmNames.contains(network.name())) {
        findings.add(
            new Finding(
                Fault.HIDDEN_NETWORK,
                network.subject(),
                network.hostnames(),
                "The local network "
                    + network.title()
                    + " hides the swarm's network of that name, so tasks that need that are"
                    + " rejected there",
                "Remove it on that node with docker_network and state: absent"));
      }
      for (AuditedNetwork.Copy copy : network.copies()) {
        copy.endpoints().stream()
            .filter(endpoint -> copy.survey().orphans().contains(endpoint.id()))
            .forEach(endpoint -> findings.add(stale(network, copy.survey(), endpoint)));
      }
    }
    return findings;
  }

  private static Finding ghost(AuditedNetwork network, Survey survey) {
    return new Finding(
        Fault.GHOST_NETWORK,
        survey.key() + "/" + network.id(),
        List.of(survey.hostname()),
        survey.hostname()
            + " still holds "
            + (network.spec().ingress() ? "ingress network " : "network ")
            + network.name()
            + " ("
            + network.id()
            + "), which the swarm has deleted",
        network.spec().ingress()
            ? "Run swarm_gwbridge on that node, or the playbook rebuild_gwbridge: only a restart of"
                + " its daemon clears this"
            : "Drain that node and restart its Docker daemon");
  }

  private static Finding unallocated(AuditedNetwork network) {
    return new Finding(
        Fault.UNALLOCATED_NETWORK,
        network.id(),
        List.of(),
        "Network "
            + network.name()
            + " was accepted but never allocated, so nothing can use it. Its subnet or VXLAN ID is"
            + " probably taken",
        network.spec().ingress()
            ? "Run swarm_ingress, with a free subnet if it needs one"
            : "Remove it, and create it with a free subnet");
  }

  /**
   * Docker takes VXLAN's overhead off an overlay's MTU option, so the option may equal the link's
   * MTU.
   */
  private static Optional<Finding> mtu(AuditedNetwork network, List<Survey> surveys) {
    Map<String, Link> narrow = new TreeMap<>();
    for (Survey survey : surveys) {
      Optional<Link> uplink = survey.report().uplink().filter(link -> link.mtu() < network.mtu());
      uplink.ifPresent(link -> narrow.put(survey.hostname(), link));
    }
    if (narrow.isEmpty()) {
      return Optional.empty();
    }
    int lowest = narrow.values().stream().mapToInt(Link::mtu).min().orElseThrow();
    List<String> links = new ArrayList<>();
    narrow.forEach(
        (node, link) -> links.add(link.name() + " on " + node + " (" + link.mtu() + ")"));
    return Optional.of(
        new Finding(
            Fault.MTU_ABOVE_LINK,
            network.subject(),
            List.copyOf(narrow.keySet()),
            "Network "
                + network.title()
                + " has MTU "
                + network.mtu()
                + ", above that of "
                + Words.list(links)
                + ", so large replies can hang",
            network.remedy("MTU " + lowest)));
  }

  private static Finding stale(AuditedNetwork network, Survey survey, Endpoint endpoint) {
    return new Finding(
        Fault.STALE_ENDPOINT,
        endpoint.id(),
        List.of(survey.hostname()),
        "Endpoint "
            + endpoint.name()
            + " on network "
            + network.name()
            + " of "
            + survey.hostname()
            + " has no container. It keeps its name and address, and the network cannot be removed",
        "Run swarm_prune on that node",
        Map.of("node_id", survey.key(), "network_id", network.id(), "endpoint", endpoint));
  }
}

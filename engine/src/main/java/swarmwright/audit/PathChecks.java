package swarmwright.audit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.probe.Blockage;
import swarmwright.probe.Bottleneck;
import swarmwright.probe.Channel;
import swarmwright.probe.Paths;
import swarmwright.probe.ProbeScope;
import swarmwright.probe.Remedies;
import swarmwright.probe.Sent;
import swarmwright.probe.Target;
import swarmwright.protocol.Words;
import swarmwright.swarm.Member;

/** Turns the results of the network probe into findings. */
record PathChecks(Paths paths) {
  /** The faults that a node also shows when it is cut off. */
  private static final Set<Fault> OF_A_LOST_NODE =
      Set.of(Fault.NODE_DOWN, Fault.MISSING_NODE, Fault.DEAD_BACKEND);

  private static final Set<Fault> OF_A_BROKEN_MESH =
      Set.of(Fault.NODE_WITHOUT_MESH, Fault.BROKEN_GWBRIDGE, Fault.GHOST_NETWORK);

  /** Adds the probe's findings, and removes earlier findings that are only symptoms of them. */
  void amend(List<Finding> findings) {
    ProbeScope scope = paths.scope();
    boolean carriesTraffic = true;
    for (Blockage blockage : paths.blockages()) {
      if (blockage.extent() == Blockage.Extent.CUT_OFF) {
        Member lost = scope.at(blockage.cutOff()).orElseThrow();
        findings.removeIf(other -> OF_A_LOST_NODE.contains(other.fault()) && isAbout(other, lost));
      }
      findings.add(blocked(blockage));
      carriesTraffic &= blockage.channels().equals(Set.of(Channel.CONTROL));
    }
    paths.bottleneck(scope.overlayMtu()).map(this::narrow).ifPresent(findings::add);
    // A service has tasks on many nodes, so one broken path can fail it on all.
    if (carriesTraffic
        && findings.stream().noneMatch(other -> other.fault() == Fault.DEAD_BACKEND)) {
      findings.addAll(unreachable(findings));
    }
  }

  private static boolean isAbout(Finding finding, Member node) {
    return List.of(node.id(), node.hostname(), node.address()).contains(finding.subject())
        || finding.subject().endsWith("/" + node.dataAddress());
  }

  private Finding blocked(Blockage blockage) {
    ProbeScope scope = paths.scope();
    String port = String.join(", ", blockage.ports(scope));
    return new Finding(
        Fault.PATH_BLOCKED,
        String.join(",", blockage.from()) + ">" + String.join(",", blockage.to()) + "/" + port,
        scope.names(blockage.nodes()),
        blockage.describe(scope),
        new Remedies(paths).of(blockage),
        Map.of(
            "from", scope.names(blockage.from()),
            "to", scope.names(blockage.to()),
            "both_ways", blockage.isMutual(),
            "port", port));
  }

  private Finding narrow(Bottleneck bottleneck) {
    ProbeScope scope = paths.scope();
    Set<String> nodes = new TreeSet<>(bottleneck.from());
    nodes.addAll(bottleneck.to());
    return new Finding(
        Fault.PATH_MTU,
        "swarm",
        scope.names(nodes),
        bottleneck.describe(scope),
        bottleneck.remedy(scope),
        Map.of(
            "from", scope.names(bottleneck.from()),
            "to", scope.names(bottleneck.to()),
            "mtu", bottleneck.mtu()));
  }

  /** Targets that fail on the same nodes are one finding. */
  private List<Finding> unreachable(List<Finding> others) {
    Set<String> withoutMesh = new HashSet<>();
    others.stream()
        .filter(other -> OF_A_BROKEN_MESH.contains(other.fault()))
        .forEach(other -> withoutMesh.addAll(other.nodes()));
    Map<Target, Set<String>> failing = new LinkedHashMap<>();
    Set<Target> working = new HashSet<>();
    for (Map.Entry<String, Sent> entry : paths.sent().entrySet()) {
      String node = entry.getKey();
      Sent sent = entry.getValue();
      boolean isExplained = withoutMesh.containsAll(paths.scope().names(Set.of(node)));
      for (Target target : sent.tried()) {
        if (!sent.failed().contains(target)) {
          working.add(target);
        } else if (!isExplained || target.kind() != Target.Kind.PORT) {
          failing.computeIfAbsent(target, unused -> new TreeSet<>()).add(node);
        }
      }
    }
    Map<Set<String>, List<Target>> groups = new LinkedHashMap<>();
    failing.forEach(
        (target, nodes) -> groups.computeIfAbsent(nodes, unused -> new ArrayList<>()).add(target));
    List<Finding> findings = new ArrayList<>();
    groups.forEach(
        (nodes, targets) -> {
          List<String> names = paths.scope().names(nodes);
          findings.add(
              new Finding(
                  Fault.SERVICE_UNREACHABLE,
                  String.join(",", nodes),
                  names,
                  "On "
                      + Words.list(names)
                      + ", "
                      + Words.list(targets)
                      + (targets.size() == 1 ? " does" : " do")
                      + " not answer, though the paths between the nodes work",
                  working.containsAll(targets)
                      ? "Other nodes get an answer. Check that net.ipv4.ip_forward is 1 there, and"
                          + " that no firewall has dropped Docker's rules; then drain the node and"
                          + " restart its Docker daemon"
                      : "No node gets an answer. Check that the tasks listen on the target port,"
                          + " and that net.ipv4.ip_forward is 1 on the nodes"));
        });
    return findings;
  }
}

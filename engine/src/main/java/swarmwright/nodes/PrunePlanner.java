package swarmwright.nodes;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.nodes.NodeStep.ConfirmDead;
import swarmwright.nodes.NodeStep.DemoteNode;
import swarmwright.nodes.NodeStep.RemoveEndpoint;
import swarmwright.nodes.NodeStep.RemoveNode;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.swarm.Orphans;

/**
 * Plans the removal of what is provably dead, and keeps an entry for each thing that was judged.
 */
public final class PrunePlanner {
  private final boolean takesLock;
  private final Map<String, Map<String, String>> dead = new LinkedHashMap<>();
  private final List<Map<String, String>> kept = new ArrayList<>();
  private final List<PlannedChange> parts = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** Only a working manager can take the swarm's lock. */
  public PrunePlanner(boolean takesLock) {
    this.takesLock = takesLock;
  }

  public void judgeNodes(List<Node> nodes, Instant now, Duration minAge) {
    for (DeadNodes.Verdict verdict : DeadNodes.judge(nodes, now, minAge)) {
      Node node = verdict.node();
      Map<String, String> entry =
          new TreeMap<>(
              Map.of(
                  "kind",
                  "node",
                  "id",
                  node.id(),
                  "name",
                  node.hostname().isEmpty() ? node.id() : node.hostname(),
                  "reason",
                  verdict.reason()));
      if (!verdict.isDead()) {
        kept.add(entry);
        continue;
      }
      List<Step> steps = new ArrayList<>();
      steps.add(
          Step.onManager(
              new ConfirmDead(node.id(), minAge.toSeconds()),
              "Confirm that node "
                  + node.name()
                  + " ("
                  + node.id()
                  + ") is dead: "
                  + verdict.reason()));
      if (node.isManager() || node.spec().role() == Role.MANAGER) {
        steps.add(Step.onManager(new DemoteNode(node.id()), "Demote " + node.name()));
      }
      steps.add(
          Step.onManager(
              new RemoveNode(node.id(), false),
              "Remove node " + node.name() + " (" + node.id() + ")"));
      remove(node.id(), "remove node " + node.name(), entry, steps);
    }
  }

  public void judgeEndpoint(String dockerHost, String hostname, Orphans.Orphan orphan) {
    Endpoint endpoint = orphan.endpoint();
    String reason =
        orphan
            .namesake()
            .map(
                name ->
                    "Docker would disconnect container "
                        + name
                        + " instead; rename that container and run this again")
            .orElse(
                "it is on network "
                    + orphan.network()
                    + " of "
                    + hostname
                    + ", and its container is gone");
    Map<String, String> entry =
        new TreeMap<>(
            Map.of(
                "kind",
                "endpoint",
                "id",
                endpoint.id(),
                "name",
                endpoint.name(),
                "network",
                orphan.network(),
                "node",
                hostname,
                "reason",
                reason));
    if (orphan.namesake().isPresent()) {
      kept.add(entry);
      warnings.add(
          "Endpoint " + endpoint.name() + " on " + hostname + " was kept: " + reason + ".");
    } else {
      remove(
          endpoint.id(),
          "remove endpoint " + endpoint.name(),
          entry,
          List.of(
              Step.onNode(
                  new RemoveEndpoint(dockerHost, orphan.networkId(), endpoint),
                  "Remove endpoint " + endpoint.name() + " (" + endpoint.id() + "): " + reason)));
    }
  }

  /** One daemon may be listed under two addresses. */
  private void remove(String id, String summary, Map<String, String> entry, List<Step> steps) {
    if (dead.putIfAbsent(id, entry) == null) {
      parts.add(PlannedChange.of(new Prune(summary, takesLock, id), steps));
    }
  }

  public Plan plan() {
    return new Plan(Fingerprint.NONE, parts, warnings);
  }

  public List<Map<String, String>> dead(Predicate<String> ids) {
    return dead.entrySet().stream()
        .filter(entry -> ids.test(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Moves those whose proof lapsed to the kept ones. */
  public void spare(Predicate<String> ids) {
    for (Map<String, String> entry : dead(ids)) {
      Map<String, String> spared = new TreeMap<>(entry);
      spared.put("reason", "it changed while this run was at work");
      kept.add(spared);
    }
  }

  public List<Map<String, String>> kept() {
    return kept;
  }
}

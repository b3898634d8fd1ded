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
  /** How long a record must have been Down, unless the request says otherwise. */
  public static final Duration USUAL_AGE = Duration.ofDays(1);

  private final boolean takesLock;
  private final Map<String, Map<String, String>> dead = new LinkedHashMap<>();
  private final List<Map<String, String>> kept = new ArrayList<>();
  private final List<PlannedChange> changes = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** Only a working manager can take the swarm's lock. */
  public PrunePlanner(boolean takesLock) {
    this.takesLock = takesLock;
  }

  public void judgeNodes(List<Node> nodes, Instant now, Duration minAge) {
    for (DeadNodes.Verdict verdict : DeadNodes.judge(nodes, now, minAge)) {
      Node node = verdict.node();
      String name = node.hostname().isEmpty() ? node.id() : node.hostname();
      Map<String, String> entry = entry("node", node.id(), name, verdict.reason());
      if (!verdict.isDead()) {
        kept.add(entry);
        continue;
      }
      String title = "node " + node.name() + " (" + node.id() + ")";
      List<Step> steps = new ArrayList<>();
      steps.add(
          Step.onManager(
              new ConfirmDead(node.id(), minAge.toSeconds()),
              "Confirm that " + title + " is dead: " + verdict.reason()));
      if (node.isManager() || node.spec().role() == Role.MANAGER) {
        steps.add(Step.onManager(new DemoteNode(node.id()), "Demote " + node.name()));
      }
      steps.add(Step.onManager(new RemoveNode(node.id(), false), "Remove " + title));
      remove(node.id(), "remove node " + node.name(), entry, steps);
    }
  }

  public void judgeEndpoint(String dockerHost, String hostname, Orphans.Orphan orphan) {
    Endpoint endpoint = orphan.endpoint();
    String reason =
        orphan.namesake().isPresent()
            ? "Docker would disconnect container "
                + orphan.namesake().get()
                + " instead; rename that container and run this again"
            : "it is on network "
                + orphan.network()
                + " of "
                + hostname
                + ", and its container is gone";
    Map<String, String> entry = entry("endpoint", endpoint.id(), endpoint.name(), reason);
    entry.put("network", orphan.network());
    entry.put("node", hostname);
    if (orphan.namesake().isPresent()) {
      kept.add(entry);
      warnings.add(
          "Endpoint " + endpoint.name() + " on " + hostname + " was kept: " + reason + ".");
    } else {
      String text = "Remove endpoint " + endpoint.name() + " (" + endpoint.id() + "): " + reason;
      Step step = Step.onNode(new RemoveEndpoint(dockerHost, orphan.networkId(), endpoint), text);
      remove(endpoint.id(), "remove endpoint " + endpoint.name(), entry, List.of(step));
    }
  }

  private static Map<String, String> entry(String kind, String id, String name, String reason) {
    return new TreeMap<>(Map.of("kind", kind, "id", id, "name", name, "reason", reason));
  }

  /** Skips a duplicate, since one daemon may be listed under two addresses. */
  private void remove(String id, String summary, Map<String, String> entry, List<Step> steps) {
    if (dead.putIfAbsent(id, entry) == null) {
      changes.add(PlannedChange.of(new Prune(summary, takesLock, id), steps));
    }
  }

  public Plan plan() {
    return new Plan(Fingerprint.NONE, changes, warnings);
  }

  public List<Map<String, String>> dead(Predicate<String> ids) {
    return dead.entrySet().stream()
        .filter(entry -> ids.test(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Reports these entries as kept, because they were no longer dead when their turn came. */
  public void spare(Predicate<String> ids) {
    for (Map<String, String> entry : dead(ids)) {
      Map<String, String> spared = new TreeMap<>(entry);
      spared.put("reason", "it changed during this run");
      kept.add(spared);
    }
  }

  public List<Map<String, String>> kept() {
    return kept;
  }
}

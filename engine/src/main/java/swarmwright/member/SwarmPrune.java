package swarmwright.member;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.node.NodeCode;
import swarmwright.node.NodeViews;
import swarmwright.plan.Operation;
import swarmwright.plan.Plan;
import swarmwright.plan.Run;
import swarmwright.plan.Step;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;

/** The module {@code swarm_prune}: removes node records and endpoints that are provably dead. */
public final class SwarmPrune implements Operation {
  enum Target {
    NODES,
    ENDPOINTS
  }

  private static final Option<List<Target>> TARGETS =
      Option.choices("targets", Target.class).orElse(List.of("nodes", "endpoints"));
  private static final Option<Duration> MIN_AGE = Option.seconds("min_age", 0).orElse(86400);

  /**
   * Something dead. Its {@code removal} checks the proof again, and is false if that has lapsed.
   */
  private record Candidate(Map<String, String> entry, BooleanSupplier removal) {}

  @Override
  public String name() {
    return "swarm_prune";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(TARGETS, MIN_AGE, NodeViews.NODES, Run.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Run run) {
    List<Target> targets = run.args().get(TARGETS);
    List<Candidate> dead = new ArrayList<>();
    List<Map<String, String>> kept = new ArrayList<>();
    if (targets.contains(Target.NODES)) {
      Info info = run.docker().info();
      String noManager =
          "Only a manager can prune node records, and " + info.hostname() + " is not one.";
      if (info.isManager()) {
        findNodes(run, dead, kept);
      } else if (targets.contains(Target.ENDPOINTS)) {
        run.result().warn(noManager);
      } else {
        throw new Failure(NodeCode.NOT_A_MANAGER, noManager + " Nothing was changed.");
      }
    }
    if (targets.contains(Target.ENDPOINTS)) {
      NodeViews.hosts(run).forEach(host -> findEndpoints(run, run.docker(host), dead, kept));
    }
    List<Map<String, String>> removed = new ArrayList<>();
    Plan<Run> plan =
        new Plan<>(dead.stream().map(candidate -> step(candidate, removed, kept)).toList());
    run.result().put("plan", plan.describe());
    run.result().put("removed", removed);
    run.result().put("kept", kept);
    run.diff(
        Map.of("dead", dead.stream().map(Candidate::entry).toList()), Map.of("dead", List.of()));
    plan.steps().forEach(step -> step.apply(run));
  }

  private static Step<Run> step(
      Candidate candidate, List<Map<String, String>> removed, List<Map<String, String>> kept) {
    Map<String, String> entry = candidate.entry();
    String description =
        "Remove "
            + entry.get("kind")
            + " "
            + entry.get("name")
            + " ("
            + entry.get("id")
            + "): "
            + entry.get("reason");
    return Step.of(
        description,
        run -> {
          run.progress(description);
          if (run.checkMode() || candidate.removal().getAsBoolean()) {
            removed.add(entry);
            run.result().changed();
          } else {
            Map<String, String> spared = new TreeMap<>(entry);
            spared.put("reason", "it changed while this run was at work");
            kept.add(spared);
          }
        });
  }

  private static void findNodes(Run run, List<Candidate> dead, List<Map<String, String>> kept) {
    for (DeadNodes.Verdict verdict : judgeNodes(run)) {
      Node node = verdict.node();
      Map<String, String> entry =
          new TreeMap<>(
              Map.of(
                  "kind",
                  "node",
                  "id",
                  node.id(),
                  "name",
                  node.name(),
                  "reason",
                  verdict.reason()));
      if (verdict.isDead()) {
        dead.add(new Candidate(entry, () -> removeNode(run, node)));
      } else {
        kept.add(entry);
      }
    }
  }

  private static List<DeadNodes.Verdict> judgeNodes(Run run) {
    return DeadNodes.judge(
        run.waiter().read("the list of nodes", run.docker().nodes()::list),
        run.time().now(),
        run.args().get(MIN_AGE));
  }

  private static boolean removeNode(Run run, Node node) {
    if (judgeNodes(run).stream()
        .noneMatch(verdict -> verdict.isDead() && verdict.node().id().equals(node.id()))) {
      return false;
    }
    NodeRecord record = new NodeRecord(run, run.docker(), node.id());
    if (node.isManager() || node.spec().role().equals("manager")) {
      run.result().changed();
      record.demote();
    }
    record.remove(false);
    return true;
  }

  private static void findEndpoints(
      Run run, Docker docker, List<Candidate> dead, List<Map<String, String>> kept) {
    DeadEndpoints endpoints = new DeadEndpoints(run, docker);
    String hostname = docker.info().hostname();
    for (DeadEndpoints.Orphan orphan : endpoints.find()) {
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
                  orphan.endpoint().id(),
                  "name",
                  orphan.endpoint().name(),
                  "network",
                  orphan.network(),
                  "node",
                  hostname,
                  "reason",
                  reason));
      if (orphan.namesake().isPresent()) {
        kept.add(entry);
        run.result()
            .warn(
                "Endpoint "
                    + orphan.endpoint().name()
                    + " on "
                    + hostname
                    + " was kept: "
                    + reason
                    + ".");
      } else if (dead.stream().noneMatch(candidate -> candidate.entry().equals(entry))) {
        dead.add(new Candidate(entry, () -> endpoints.remove(orphan)));
      }
    }
  }
}

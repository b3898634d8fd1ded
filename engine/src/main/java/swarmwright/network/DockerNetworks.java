package swarmwright.network;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import swarmwright.node.NodeCode;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.plan.Words;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;

/**
 * The module docker_networks: every entry is checked, also against the others, before any changes.
 */
public final class DockerNetworks implements Operation {
  private static final int MAX_NETWORKS = 500;
  private static final Option<List<Args>> NETWORKS =
      Option.groups("networks", NetworkOptions.ALL).required();

  @Override
  public String name() {
    return "docker_networks";
  }

  @Override
  public List<Option<?>> options() {
    return NetworkOptions.withTaskOptions(List.of(NETWORKS));
  }

  @Override
  public void perform(Run run) {
    Convergence convergence = new Convergence(run);
    List<Change> changes = plan(convergence, run.args().get(NETWORKS));
    List<Change> ordered = checked(run, convergence, changes);

    Map<String, Report> reports = new LinkedHashMap<>();
    for (Change change : ordered) {
      try {
        reports.put(change.name(), convergence.apply(change));
      } catch (Failure e) {
        List<String> done =
            reports.values().stream()
                .filter(Report::changed)
                .map(report -> report.change().name())
                .toList();
        publish(run, changes, reports);
        throw new Failure(
            e.code(),
            "Stopped at network "
                + change.name()
                + ". "
                + Words.sentence(e.getMessage())
                + (done.isEmpty()
                    ? " No other network was changed."
                    : " Changed before it: " + Words.list(done) + "."));
      }
    }
    publish(run, changes, reports);
    run.result().put("plan", convergence.steps());
  }

  private static List<Change> plan(Convergence convergence, List<Args> entries) {
    if (entries.size() > MAX_NETWORKS) {
      throw new Failure(
          RequestCode.REQUEST_TOO_LARGE,
          "One task takes at most " + MAX_NETWORKS + " networks, not " + entries.size() + ".");
    }
    Obstacles obstacles = new Obstacles();
    List<Change> changes = new ArrayList<>();
    for (Args entry : entries) {
      try {
        changes.add(convergence.plan(NetworkWish.of(entry)));
      } catch (Failure e) {
        if (!(e.code() instanceof NodeCode)) {
          throw e;
        }
        obstacles.add(e.code(), entry.get(NetworkOptions.NAME) + ": " + e.getMessage());
      }
    }
    obstacles.refuseIfAny("converge the networks");
    return changes;
  }

  private static List<Change> checked(Run run, Convergence convergence, List<Change> changes) {
    Obstacles obstacles = new Obstacles();
    Set<String> seen = new HashSet<>();
    for (Change change : changes) {
      if (!seen.add(change.name())) {
        obstacles.add(
            NetworkCode.CONFLICTING_ENTRIES,
            "Network " + change.name() + " is listed twice. Keep one entry");
      }
      try {
        Obstacles own = new Obstacles();
        convergence.check(change, changes, own);
        own.refuseIfAny(change.action());
        if (change.handler() != Change.Handler.DIRECT) {
          new Planners(run).rehearse(change);
        }
      } catch (Failure e) {
        obstacles.add(
            e.code(),
            e.getMessage().replaceFirst("\\sNothing was changed\\.", "").replace("\n", "\n  "));
      }
    }
    List<Change> ordered = ChangeOrder.of(changes, obstacles);
    obstacles.refuseIfAny("converge the networks");
    return ordered;
  }

  private static void publish(Run run, List<Change> changes, Map<String, Report> reports) {
    List<Map<String, @Nullable Object>> entries = new ArrayList<>();
    List<Map<String, Object>> diffs = new ArrayList<>();
    for (Change change : changes) {
      Report report = reports.get(change.name());
      if (report != null) {
        Map<String, @Nullable Object> entry = report.keys();
        entry.put("name", change.name());
        entries.add(entry);
        if (report.changed()) {
          Map<String, Object> diff = report.diff();
          diff.put("before_header", change.name());
          diff.put("after_header", change.name());
          diffs.add(diff);
        }
      }
    }
    run.result().put("networks", entries);
    if (run.wantsDiff()) {
      run.result().put("diff", diffs);
    }
  }
}

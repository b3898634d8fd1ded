package swarmwright.node;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.plan.Run;
import swarmwright.plan.Waiter;

/** Makes nodes set up the ingress network, which an idle one does only when its record changes. */
public final class MeshNudge {
  public static final String LABEL = "swarmwright.nudge";

  private static final Duration ROUND = Duration.ofSeconds(1);

  private final Run run;
  private final Docker manager;
  private @Nullable Duration lastRound;

  public MeshNudge(Run run, Docker manager) {
    this.run = run;
    this.manager = manager;
  }

  /** Touches the nodes that {@code faults} names, by ID, until it names none. */
  public void until(Waiter waiter, String goal, Supplier<Map<String, String>> faults) {
    try {
      waiter.until(goal, () -> attempt(faults.get()));
    } finally {
      tidy();
    }
  }

  private List<String> attempt(Map<String, String> faults) {
    if (!faults.isEmpty() && (lastRound == null || run.time().hasPassed(ROUND, lastRound))) {
      lastRound = run.time().uptime();
      for (Node node : manager.nodes().list()) {
        if (faults.containsKey(node.id())) {
          manager
              .nodes()
              .update(
                  node,
                  node.spec()
                      .withLabel(LABEL, node.spec().labels().containsKey(LABEL) ? null : "true"));
        }
      }
    }
    return List.copyOf(faults.values());
  }

  /** Removes the label from every node, whichever run left it. */
  public void tidy() {
    run.waiter()
        .persist(
            "the label " + LABEL + " to be removed",
            () ->
                manager.nodes().list().stream()
                    .filter(node -> node.spec().labels().containsKey(LABEL))
                    .forEach(
                        node -> manager.nodes().update(node, node.spec().withLabel(LABEL, null))));
  }
}

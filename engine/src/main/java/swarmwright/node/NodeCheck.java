package swarmwright.node;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import swarmwright.docker.Docker;
import swarmwright.docker.Documents;
import swarmwright.docker.Info;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.protocol.Option;

/** The module {@code swarm_node_check}: reports one node's view, once it is in a given state. */
public final class NodeCheck implements Operation {
  enum Goal {
    /** Nothing but the ingress sandbox is attached to the network. */
    RELEASED,
    /** The node serves the network. */
    MESHED,
    /** The node has no ingress network. */
    CLEARED
  }

  private static final Option<Goal> GOAL = Option.choice("wait_for", Goal.class);
  private static final Option<String> NETWORK_ID = Option.text("network_id");

  @Override
  public String name() {
    return "swarm_node_check";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(GOAL, NETWORK_ID, Run.WAIT_TIMEOUT);
  }

  @Override
  public void perform(Run run) {
    Docker docker = run.docker();
    run.args()
        .find(GOAL)
        .ifPresent(
            goal -> {
              Info info = docker.info();
              run.waiter()
                  .until(
                      info.hostname() + " to be " + goal.name().toLowerCase(Locale.ROOT),
                      () -> outstanding(run, goal, NodeReport.of(docker, info)));
              if (goal == Goal.RELEASED) {
                new NodeViews(run, UnaryOperator.identity())
                    .awaitGossip(run.args().get(NETWORK_ID));
              }
            });
    run.result().put("report", Documents.toMap(NodeReport.ofOwn(docker)));
  }

  private static List<String> outstanding(Run run, Goal goal, NodeReport report) {
    return switch (goal) {
      case RELEASED -> report.stillAttached(run.args().get(NETWORK_ID));
      case MESHED -> report.meshFault(run.args().get(NETWORK_ID)).stream().toList();
      case CLEARED ->
          report.ghosts(Optional.empty()).stream()
              .map(ghost -> "it still holds " + ghost.spec().name())
              .toList();
    };
  }
}

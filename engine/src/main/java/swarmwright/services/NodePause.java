package swarmwright.services;

import java.util.function.Consumer;
import java.util.function.Predicate;
import swarmwright.docker.Availability;
import swarmwright.docker.Node;
import swarmwright.plan.StepContext;

/** Keeps new tasks off some nodes for a moment. A pause touches no task that a node has already. */
public record NodePause(StepContext context) {
  public void pause(Predicate<Node> which) {
    update(
        "the other nodes to be paused",
        node ->
            which.test(node)
                && !node.isPausedByRun()
                && node.spec().availability() == Availability.ACTIVE,
        context.manager().nodes()::pause);
  }

  /** Only nodes that a run has paused. */
  public void resume(Predicate<Node> which) {
    update(
        "the paused nodes to be active again",
        node ->
            which.test(node)
                && (node.isPausedByRun() || node.spec().labels().containsKey(Node.PAUSE_LABEL)),
        context.manager().nodes()::resume);
  }

  private void update(String goal, Predicate<Node> which, Consumer<Node> write) {
    context.persist(
        goal, () -> context.manager().nodes().list().stream().filter(which).forEach(write));
  }
}

package swarmwright.network;

import java.util.List;
import java.util.Optional;
import swarmwright.network.NetworkStep.TryOverlay;
import swarmwright.plan.Change;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.swarm.Inventory;

/** Keeps a worker from making a local network that hides an overlay which it cannot see. */
public final class OverlayTrial {
  private OverlayTrial() {}

  /** For a network that the worker does not have. Only a running container can make the attempt. */
  public static Optional<Plan> plan(DeclaredNetwork task, Inventory inventory) {
    boolean mayMeanOverlay =
        task.isPresent()
            && task.driver().orElse(DeclaredNetwork.OVERLAY).equals(DeclaredNetwork.OVERLAY);
    return task.args().get(NetworkOptions.CONNECTED).stream()
        .filter(unused -> mayMeanOverlay)
        .flatMap(name -> inventory.container(name).stream())
        .filter(container -> container.isUp() && !container.isTask())
        .findFirst()
        .map(
            container -> {
              Step step =
                  Step.onNode(
                      new TryOverlay(task.name(), container.id()),
                      "Connect container "
                          + container.name()
                          + " to the swarm's network "
                          + task.name()
                          + ", if it has one");
              return Plan.of(new Change.Checkup("look for network " + task.name()), List.of(step));
            });
  }
}

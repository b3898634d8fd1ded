package swarmwright.network;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Container;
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
        .map(container -> attempt(task.name(), container));
  }

  private static Plan attempt(String network, Container container) {
    String text =
        "Connect container %s to the swarm's network %s, if it has one"
            .formatted(container.name(), network);
    Step step = Step.onNode(new TryOverlay(network, container.id()), text);
    return Plan.of(new Change.Checkup("look for network " + network), List.of(step));
  }
}

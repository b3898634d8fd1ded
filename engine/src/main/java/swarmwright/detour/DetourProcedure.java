package swarmwright.detour;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import swarmwright.detour.DetourStep.AwaitFirstTasks;
import swarmwright.detour.DetourStep.AwaitMeshPorts;
import swarmwright.detour.DetourStep.CheckSteering;
import swarmwright.detour.DetourStep.CreateTransits;
import swarmwright.detour.DetourStep.JoinTransits;
import swarmwright.detour.DetourStep.LeaveTransits;
import swarmwright.detour.DetourStep.RemoveRelay;
import swarmwright.detour.DetourStep.RemoveTools;
import swarmwright.detour.DetourStep.RemoveTransits;
import swarmwright.detour.DetourStep.ReturnPorts;
import swarmwright.detour.DetourStep.StartRelay;
import swarmwright.detour.DetourStep.SteerPorts;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;
import swarmwright.services.NodeChange;
import swarmwright.services.SavedService;

/**
 * Keeps services and published ports reachable while a network is replaced.
 *
 * <ol>
 *   <li>Attach the services to temporary overlays, with their aliases.
 *   <li>Start a relay on each node, and redirect the published ports to it.
 *   <li>Replace the network.
 *   <li>Give the ports back to the routing mesh, and remove the relay.
 *   <li>Take the services off the temporary overlays, callers first, and remove those.
 * </ol>
 *
 * <p>A node switches its ports only after it has proved the new path, and the relay stays until
 * every node has switched back. While a bridge is rebuilt there is no relay: the node redirects its
 * ports to a peer.
 */
public final class DetourProcedure {
  private DetourProcedure() {}

  /** Lists the whole detour. What can fail without touching a service comes first. */
  public static List<Step> around(NetworkChange change, boolean builds, List<Step> replacement) {
    if (change.detour().isEmpty()) {
      return replacement;
    }
    Detour detour = change.detour().get();
    boolean redirects = change.redirect().isPresent();
    boolean hasOverlays = !detour.transits().isEmpty();
    List<Step> steps = new ArrayList<>();
    if (builds && redirects) {
      steps.add(
          Step.onEveryNode(new CheckSteering(), "Check on each node that a detour can be built"));
    }
    if (builds && hasOverlays) {
      steps.add(Step.onManager(new CreateTransits(), "Create " + transits(detour)));
      if (redirects) {
        steps.add(
            Step.onManager(new StartRelay(), "Check that a relay starts on each active node"));
      }
      steps.add(
          restart(new JoinTransits(), names(change, detour::hasOnTransit), "attach them to a"));
    }
    if (builds && redirects) {
      steps.add(
          Step.onManager(new StartRelay(), "Start a relay to the services on each active node"));
      String text = "Prove the detour on each node, and send the published ports through it";
      steps.add(Step.onEveryNode(new SteerPorts(), text));
    }
    steps.addAll(replacement);
    if (redirects) {
      String text = "Prove the routing mesh on each node, and give the published ports back to it";
      steps.add(Step.onEveryNode(new ReturnPorts(), text));
      steps.add(Step.onManager(new RemoveRelay(), "Remove the relay"));
    }
    for (List<String> wave : detour.waves()) {
      steps.add(
          restart(new LeaveTransits(wave), names(change, wave::contains), "take them off the"));
    }
    if (hasOverlays) {
      steps.add(Step.onManager(new RemoveTransits(), "Remove " + transits(detour)));
    }
    if (redirects) {
      steps.add(Step.onEveryNode(new RemoveTools(), "Remove the detour's image from each node"));
    }
    return steps;
  }

  private static Step restart(DetourStep kind, List<String> services, String action) {
    String text =
        "Restart the tasks of %s in turn, and %s temporary overlay"
            .formatted(Words.some("service", services), action);
    return Step.onManager(kind, text).interrupting(services);
  }

  /** See {@link FirstTask}. */
  public static List<Step> firstTasks(NetworkChange change) {
    return change.redirect().isEmpty()
        ? List.of()
        : List.of(
            Step.onManager(
                new AwaitFirstTasks(), "Wait until one task of each is back, and hold the others"),
            Step.onEveryNode(
                new AwaitMeshPorts(),
                "Wait on each node until the routing mesh reaches those tasks"));
  }

  public static List<Step> build(NodeChange change) {
    return change.redirect().isEmpty()
        ? List.of()
        : List.of(
            Step.onNode(
                new CheckSteering(),
                "Check on " + change.hostname() + " that a detour can be built"),
            Step.onNode(
                new SteerPorts(),
                "Prove that a peer serves the published ports of "
                    + change.hostname()
                    + ", and send them there"));
  }

  public static List<Step> dismantle(NodeChange change) {
    return change.redirect().isEmpty()
        ? List.of()
        : List.of(
            Step.onNode(
                new ReturnPorts(),
                "Prove the routing mesh on "
                    + change.hostname()
                    + ", and give the published ports back to it"),
            Step.onNode(new RemoveTools(), "Remove the detour's image from " + change.hostname()));
  }

  static List<String> names(NetworkChange change, Predicate<String> ids) {
    return change.services().stream()
        .filter(saved -> ids.test(saved.id()))
        .map(SavedService::name)
        .toList();
  }

  private static String transits(Detour detour) {
    return detour.transits().size() == 1
        ? "the temporary overlay " + detour.transits().get(0).network().brief()
        : detour.transits().size() + " temporary overlays in " + detour.range();
  }
}

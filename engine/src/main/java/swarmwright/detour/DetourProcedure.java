package swarmwright.detour;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import swarmwright.detour.DetourStep.AwaitFirstTasks;
import swarmwright.detour.DetourStep.AwaitHalves;
import swarmwright.detour.DetourStep.AwaitMeshPorts;
import swarmwright.detour.DetourStep.CheckSteering;
import swarmwright.detour.DetourStep.CheckSteering.Depth;
import swarmwright.detour.DetourStep.CreateTransits;
import swarmwright.detour.DetourStep.JoinTransits;
import swarmwright.detour.DetourStep.LeaveTransits;
import swarmwright.detour.DetourStep.RemoveRelay;
import swarmwright.detour.DetourStep.RemoveTools;
import swarmwright.detour.DetourStep.RemoveTransits;
import swarmwright.detour.DetourStep.ReturnPorts;
import swarmwright.detour.DetourStep.StartRelay;
import swarmwright.detour.DetourStep.SteerPorts;
import swarmwright.detour.DetourStep.TryDetour;
import swarmwright.detour.DetourStep.TryMesh;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;
import swarmwright.services.NodeChange;
import swarmwright.services.PortRedirect;

/**
 * Keeps services and published ports reachable while a network is replaced.
 *
 * <ol>
 *   <li>Attach the services to temporary overlays, with their aliases. One that needs its overlay
 *       only for the relay goes there in {@link Halves}.
 *   <li>Start a relay on each node. Prove it from the node and from outside, and redirect the
 *       published ports to it.
 *   <li>Replace the network.
 *   <li>Prove the routing mesh in the same way, give the ports back to it, and remove the relay.
 *   <li>Take the services off the temporary overlays, callers first, and remove those.
 * </ol>
 *
 * <p>What can fail without touching a service comes first. The relay stays until every node has
 * switched back. While a bridge is rebuilt there is no relay: the node redirects its ports to a
 * peer.
 */
public final class DetourProcedure {
  private DetourProcedure() {}

  public static List<Step> prepare(NetworkChange change) {
    List<Step> steps = new ArrayList<>();
    if (change.redirect().isPresent()) {
      steps.add(
          hasOverlays(change)
              ? Step.onEveryNode(
                  new CheckSteering(Depth.RULES), "Check on each node that a detour can be built")
              : Step.onEveryNode(
                  new CheckSteering(Depth.IMAGE), "Load the detour's image on each node"));
    }
    if (hasOverlays(change)) {
      steps.add(Step.onManager(new CreateTransits(), "Create " + transits(change)));
      if (change.redirect().isPresent()) {
        steps.add(
            Step.onManager(new StartRelay(), "Check that a relay starts on each active node"));
      }
    }
    List<String> joining = change.serviceNames(change::restartsFourTimes);
    if (!joining.isEmpty()) {
      steps.add(restart(new JoinTransits(), joining, "attach them to a"));
    }
    return steps;
  }

  public static List<Step> switchToRelay(NetworkChange change) {
    List<Step> steps = new ArrayList<>();
    change
        .redirect()
        .ifPresent(
            redirect -> {
              steps.add(
                  Step.onManager(
                      new StartRelay(), "Start a relay to the services on each active node"));
              if (!change.serviceNames(change::movesInHalves).isEmpty()) {
                steps.add(
                    Step.onManager(new AwaitHalves(), "Wait until that half of the tasks runs"));
              }
              steps.add(
                  Step.onEveryNode(
                      new CheckSteering(Depth.TRIAL), "Prove the detour on each node"));
              steps.addAll(
                  fromOutside(
                      redirect, new TryDetour(Optional.empty()), "the detour of each node"));
              steps.add(
                  Step.onEveryNode(
                      new SteerPorts(),
                      "Send the published ports of each node through the detour"));
            });
    return steps;
  }

  /** See {@link FirstTask}. */
  public static List<Step> firstTasks(NetworkChange change) {
    return change.redirect().isEmpty()
        ? List.of()
        : List.of(
            Step.onManager(
                new AwaitFirstTasks(), "Wait until the first tasks are back, and hold the others"),
            Step.onEveryNode(
                new AwaitMeshPorts(),
                "Wait on each node until the routing mesh reaches those tasks"));
  }

  public static List<Step> switchToMesh(NetworkChange change) {
    List<Step> steps = new ArrayList<>();
    change
        .redirect()
        .ifPresent(
            redirect -> {
              steps.addAll(
                  fromOutside(
                      redirect, new TryMesh(Optional.empty()), "the routing mesh of each node"));
              steps.add(
                  Step.onEveryNode(
                      new ReturnPorts(),
                      "Prove the routing mesh on each node, and give the published ports back to"
                          + " it"));
            });
    return steps;
  }

  public static List<Step> removeRelay(NetworkChange change) {
    return change.redirect().isEmpty()
        ? List.of()
        : List.of(Step.onManager(new RemoveRelay(), "Remove the relay"));
  }

  public static List<Step> tidyUp(NetworkChange change) {
    List<Step> steps = new ArrayList<>();
    for (List<String> wave : change.detour().map(Detour::waves).orElse(List.of())) {
      steps.add(
          restart(
              new LeaveTransits(wave), change.serviceNames(wave::contains), "take them off the"));
    }
    if (hasOverlays(change)) {
      steps.add(Step.onManager(new RemoveTransits(), "Remove " + transits(change)));
    }
    if (change.redirect().isPresent()) {
      steps.add(Step.onEveryNode(new RemoveTools(), "Remove the detour's image from each node"));
    }
    return steps;
  }

  public static List<Step> build(NodeChange change) {
    List<Step> steps = new ArrayList<>();
    String name = change.hostname();
    change
        .redirect()
        .ifPresent(
            redirect -> {
              steps.add(
                  Step.onNode(
                      new CheckSteering(Depth.RULES),
                      "Check on " + name + " that a detour can be built"));
              steps.add(
                  Step.onNode(
                      new CheckSteering(Depth.TRIAL),
                      "Prove on " + name + " that a peer serves its published ports"));
              steps.addAll(
                  fromOutside(redirect, new TryDetour(redirect.node()), "the detour of " + name));
              steps.add(
                  Step.onNode(
                      new SteerPorts(), "Send the published ports of " + name + " to that peer"));
            });
    return steps;
  }

  public static List<Step> dismantle(NodeChange change) {
    List<Step> steps = new ArrayList<>();
    String name = change.hostname();
    change
        .redirect()
        .ifPresent(
            redirect -> {
              steps.add(
                  Step.onNode(
                      new AwaitMeshPorts(), "Wait until the routing mesh answers on " + name));
              steps.addAll(
                  fromOutside(
                      redirect, new TryMesh(redirect.node()), "the routing mesh of " + name));
              steps.add(
                  Step.onNode(
                      new ReturnPorts(),
                      "Prove the routing mesh on "
                          + name
                          + ", and give the published ports back to it"));
              steps.add(Step.onNode(new RemoveTools(), "Remove the detour's image from " + name));
            });
    return steps;
  }

  /** No answer can be asked of a UDP port. */
  private static List<Step> fromOutside(PortRedirect redirect, DetourStep kind, String path) {
    return redirect.tcpPorts().isEmpty()
        ? List.of()
        : List.of(Step.onEveryNode(kind, "Prove " + path + " from another machine"));
  }

  private static Step restart(DetourStep kind, List<String> services, String action) {
    String text =
        "Restart the tasks of %s in turn, and %s temporary overlay"
            .formatted(Words.some("service", services), action);
    return Step.onManager(kind, text).interrupting(services);
  }

  private static boolean hasOverlays(NetworkChange change) {
    return change.detour().filter(detour -> !detour.transits().isEmpty()).isPresent();
  }

  private static String transits(NetworkChange change) {
    Detour detour = change.detour().orElseThrow();
    return detour.transits().size() == 1
        ? "the temporary overlay " + detour.transits().get(0).network().brief()
        : detour.transits().size() + " temporary overlays in " + detour.range();
  }
}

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

/** The steps that build a detour before a network or a bridge goes, and take it down afterwards. */
public final class DetourProcedure {
  private DetourProcedure() {}

  /** What can fail without touching a service comes first. */
  public static List<Step> build(NetworkChange change) {
    Detour detour = change.detour().orElse(Detour.within(""));
    boolean steers = change.redirect().isPresent();
    List<Step> steps = new ArrayList<>();
    if (steers) {
      steps.add(
          Step.onEveryNode(new CheckSteering(), "Check on each node that a detour can be built"));
    }
    if (!detour.transits().isEmpty()) {
      steps.add(Step.onManager(new CreateTransits(), "Create " + transits(detour)));
      if (steers) {
        steps.add(
            Step.onManager(new StartRelay(), "Check that a relay starts on each active node"));
      }
      List<String> members = names(change, detour::hasOnTransit);
      steps.add(
          Step.onManager(
                  new JoinTransits(),
                  "Restart the tasks of "
                      + Words.some("service", members)
                      + " in turn, and attach them to a temporary overlay")
              .interrupting(members));
    }
    if (steers) {
      steps.add(
          Step.onManager(new StartRelay(), "Start a relay to the services on each active node"));
      steps.add(
          Step.onEveryNode(
              new SteerPorts(),
              "Prove the detour on each node, and send the published ports through it"));
    }
    return steps;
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

  public static List<Step> dismantle(NetworkChange change) {
    Detour detour = change.detour().orElse(Detour.within(""));
    List<Step> steps = new ArrayList<>();
    if (change.redirect().isPresent()) {
      steps.add(
          Step.onEveryNode(
              new ReturnPorts(),
              "Prove the routing mesh on each node, and give the published ports back to it"));
      steps.add(Step.onManager(new RemoveRelay(), "Remove the relay"));
    }
    for (List<String> wave : detour.waves()) {
      List<String> members = names(change, wave::contains);
      steps.add(
          Step.onManager(
                  new LeaveTransits(wave),
                  "Restart the tasks of "
                      + Words.some("service", members)
                      + " in turn, and take them off the temporary overlay")
              .interrupting(members));
    }
    if (!detour.transits().isEmpty()) {
      steps.add(Step.onManager(new RemoveTransits(), "Remove " + transits(detour)));
    }
    if (change.redirect().isPresent()) {
      steps.add(Step.onEveryNode(new RemoveTools(), "Remove the detour's image from each node"));
    }
    return steps;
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

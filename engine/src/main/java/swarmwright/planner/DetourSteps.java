package swarmwright.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import swarmwright.plan.Act.AwaitFirstTasks;
import swarmwright.plan.Act.AwaitMeshPorts;
import swarmwright.plan.Act.CheckSteering;
import swarmwright.plan.Act.CreateTransits;
import swarmwright.plan.Act.JoinTransits;
import swarmwright.plan.Act.LeaveTransits;
import swarmwright.plan.Act.RemoveRelay;
import swarmwright.plan.Act.RemoveTools;
import swarmwright.plan.Act.RemoveTransits;
import swarmwright.plan.Act.ReturnPorts;
import swarmwright.plan.Act.StartRelay;
import swarmwright.plan.Act.SteerPorts;
import swarmwright.plan.Detour;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Rebuild;
import swarmwright.plan.SavedService;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;

/** The steps that build a detour before a network or a bridge goes, and take it down afterwards. */
final class DetourSteps {
  private DetourSteps() {}

  /** What can fail without touching a service comes first. */
  static List<Step> build(NetworkChange change) {
    Detour detour = change.detour().orElse(Detour.within(""));
    boolean steers = change.steering().isPresent();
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
  static List<Step> firstTasks(NetworkChange change) {
    return change.steering().isEmpty()
        ? List.of()
        : List.of(
            Step.onManager(
                new AwaitFirstTasks(), "Wait until one task of each is back, and hold the others"),
            Step.onEveryNode(
                new AwaitMeshPorts(),
                "Wait on each node until the routing mesh reaches those tasks"));
  }

  static List<Step> dismantle(NetworkChange change) {
    Detour detour = change.detour().orElse(Detour.within(""));
    List<Step> steps = new ArrayList<>();
    if (change.steering().isPresent()) {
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
    if (change.steering().isPresent()) {
      steps.add(Step.onEveryNode(new RemoveTools(), "Remove the detour's image from each node"));
    }
    return steps;
  }

  static List<Step> build(Rebuild rebuild) {
    return rebuild.steering().isEmpty()
        ? List.of()
        : List.of(
            Step.onNode(
                new CheckSteering(),
                "Check on " + rebuild.hostname() + " that a detour can be built"),
            Step.onNode(
                new SteerPorts(),
                "Prove that a peer serves the published ports of "
                    + rebuild.hostname()
                    + ", and send them there"));
  }

  static List<Step> dismantle(Rebuild rebuild) {
    return rebuild.steering().isEmpty()
        ? List.of()
        : List.of(
            Step.onNode(
                new ReturnPorts(),
                "Prove the routing mesh on "
                    + rebuild.hostname()
                    + ", and give the published ports back to it"),
            Step.onNode(new RemoveTools(), "Remove the detour's image from " + rebuild.hostname()));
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

package swarmwright.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.StepKind;
import swarmwright.probe.ProbeStep.CollectProbes;
import swarmwright.probe.ProbeStep.ProvePaths;
import swarmwright.probe.ProbeStep.RequirePaths;
import swarmwright.probe.ProbeStep.SendProbes;
import swarmwright.services.NetworkChange;

/**
 * Tests the network paths between the nodes before and after a run.
 *
 * <ol>
 *   <li>Finish any unfinished work, which is never kept waiting for a probe.
 *   <li>Send packets between the nodes, collect them, and refuse if the plan needs a broken path.
 *   <li>Make the planned changes.
 *   <li>Send and collect again, and fail if a path that worked before no longer does.
 * </ol>
 *
 * <p>A swarm of one node has no paths, and is not probed.
 */
public final class ProbeProcedure {
  private ProbeProcedure() {}

  /**
   * Resumed changes are not probed, because they may have left ports unpublished or a node drained.
   */
  public static boolean appliesTo(Plan plan) {
    return plan.changes().stream()
        .filter(planned -> planned.resumes().isEmpty())
        .flatMap(planned -> planned.steps().stream())
        .anyMatch(step -> step.kind().changes());
  }

  /** Adds the warning that no probe is possible, because the engine does not run on a node. */
  public static Plan impossible(Plan plan) {
    return plan.with(
        plan.changes(),
        List.of(
            "The paths between the nodes are not checked: that needs tasks that run on the"
                + " nodes."));
  }

  public static Plan around(Plan plan, ProbeScope scope) {
    if (scope.members().size() < 2) {
      return plan;
    }
    List<PlannedChange> changes = new ArrayList<>(plan.changes());
    int resumed = plan.resumedChanges();
    RequiredPaths required = required(changes.subList(resumed, changes.size()), scope);
    changes.add(
        resumed,
        probe(scope, new RequirePaths(scope, required), "Check the paths that this plan needs"));
    changes.add(
        probe(
            scope, new ProvePaths(scope, required), "Prove that each path that worked still does"));
    return plan.with(changes, List.of());
  }

  private static PlannedChange probe(ProbeScope scope, StepKind verdict, String description) {
    return PlannedChange.of(
        new Change.Checkup("probe the paths"),
        List.of(
            Step.onEveryNode(new SendProbes(scope), "Send packets between the nodes"),
            Step.onEveryNode(new CollectProbes(scope), "See which packets have arrived"),
            Step.onManager(verdict, description)));
  }

  private static RequiredPaths required(List<PlannedChange> changes, ProbeScope scope) {
    Set<String> nodes = new TreeSet<>();
    boolean movesTasks = false;
    int mtu = 0;
    for (PlannedChange planned : changes) {
      if (!planned.change().nodeIds().isEmpty() && planned.change().disturbs()) {
        scope.members().stream()
            .filter(member -> planned.change().nodeIds().contains(member.id()))
            .forEach(member -> nodes.add(member.address()));
        movesTasks |= !planned.change().running().isEmpty();
      } else if (planned.change() instanceof NetworkChange change) {
        for (NetworkTransition transition :
            change.transitions().stream().filter(ProbeProcedure::makesOverlay).toList()) {
          if (change.isReliedOn()) {
            scope.members().forEach(member -> nodes.add(member.address()));
          }
          movesTasks |= !change.services().isEmpty();
          int wanted = transition.to().orElseThrow().mtu();
          if (wanted > transition.from().map(NetworkSpec::mtu).orElse(0)) {
            mtu = Math.max(mtu, wanted);
          }
        }
      }
    }
    return new RequiredPaths(nodes, movesTasks, mtu);
  }

  private static boolean makesOverlay(NetworkTransition transition) {
    return (transition.removes() || transition.from().isEmpty())
        && transition.to().filter(network -> network.isOverlay()).isPresent();
  }
}

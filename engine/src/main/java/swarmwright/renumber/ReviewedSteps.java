package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.STALE_PLAN;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.gwbridge.BridgeStep;
import swarmwright.gwbridge.Rebuild;
import swarmwright.json.Documents;
import swarmwright.network.NetworkStep;
import swarmwright.nodes.NodeStep;
import swarmwright.nodes.Prune;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.StepKind;
import swarmwright.services.LiftHolds;
import swarmwright.services.SavedContainer;

/**
 * Checks that a plan takes only steps that were reviewed, by comparing their kinds, what they act
 * on and whom they interrupt. Their wording is not compared, so a saved plan still applies after a
 * release rewords a step. The plan may have fewer steps, as when it was begun before.
 */
final class ReviewedSteps {
  private static final String RECORD = "record ";

  private record Fact(String kind, String name) {}

  private final SavedPlan saved;
  private final Obstacles stale;
  private final Set<String> kinds = new HashSet<>();
  private final Set<Fact> subjects = new HashSet<>();
  private final Set<Fact> interrupted = new HashSet<>();

  private ReviewedSteps(SavedPlan saved, Obstacles stale) {
    this.saved = saved;
    this.stale = stale;
    for (SavedPlan.Line line : saved.steps()) {
      kinds.add(line.kind());
      line.subjects().orElse(List.of()).forEach(name -> subjects.add(new Fact(line.kind(), name)));
      line.interrupts().forEach(name -> interrupted.add(new Fact(line.kind(), name)));
    }
  }

  static SavedPlan.Line lineOf(Step step, PlannedChange planned, SwarmSnapshot snapshot) {
    String node =
        planned.host().isEmpty()
            ? ""
            : " on " + SavedPlan.nameOf(snapshot.host(planned.host()).node());
    return new SavedPlan.Line(
        Documents.kindOf(step.kind()),
        step.description(),
        step.interrupts(),
        Optional.of(subjectsOf(step.kind(), planned).stream().map(name -> name + node).toList()));
  }

  private static List<String> subjectsOf(StepKind kind, PlannedChange planned) {
    List<String> names = new ArrayList<>();
    if (kind instanceof PlaceholderStep.HoldRange range) {
      names.add("range " + range.subnet());
    } else if (kind instanceof PlaceholderStep.ReleaseRange range) {
      names.add("range " + range.subnet());
    } else if (kind instanceof NetworkStep.RemoveNetwork step) {
      names.add("network " + step.network().name());
    } else if (kind instanceof NetworkStep.CreateNetwork step) {
      names.add("network " + step.network().name());
    } else if (kind instanceof NetworkStep.ConnectContainers step) {
      SavedContainer.names(step.containers())
          .forEach(name -> names.add("container " + name + " of " + step.network().name()));
    } else if (planned.change() instanceof Prune prune) {
      names.add(RECORD + prune.id());
    } else if (planned.change() instanceof Rebuild rebuild) {
      names.add("the daemon");
      if (kind instanceof BridgeStep.StartContainers) {
        List<String> containers = rebuild.bridge().orElseThrow().containerNames();
        containers.forEach(name -> names.add("container " + name));
      } else if (kind instanceof BridgeStep.EditDaemonConfig) {
        Set<String> moved = rebuild.daemon().orElseThrow().addresses().keySet();
        moved.forEach(old -> names.add("address " + old));
      }
    }
    return names;
  }

  /** Whether the plan removes dead records, as only a repair does. */
  static boolean prunes(SavedPlan saved) {
    return saved.steps().stream()
        .flatMap(line -> line.subjects().orElse(List.of()).stream())
        .anyMatch(subject -> subject.startsWith(RECORD));
  }

  /** A way back has no steps, since they depend on how far the run got. */
  static void check(SavedPlan saved, Plan plan, SwarmSnapshot snapshot, Obstacles stale) {
    if (saved.steps().isEmpty()) {
      return;
    }
    ReviewedSteps reviewed = new ReviewedSteps(saved, stale);
    for (PlannedChange planned : plan.changes()) {
      planned.steps().stream()
          .filter(step -> planned.resumes().isEmpty() && binds(step.kind()))
          .forEach(step -> reviewed.check(step.kind(), lineOf(step, planned, snapshot)));
    }
    // In a plan of release 0.2, only the count of drains shows that an idle bridge has come into
    // use.
    String drain = Documents.kindOf(new NodeStep.DrainNode());
    stale.addIf(
        plan.steps().stream().filter(step -> step.kind() instanceof NodeStep.DrainNode).count()
            > saved.steps().stream().filter(line -> line.kind().equals(drain)).count(),
        STALE_PLAN,
        "It now drains more nodes");
  }

  /**
   * Whether the step must be in the saved plan. These two need not, since they depend on which
   * tasks run at the moment.
   */
  private static boolean binds(StepKind kind) {
    return kind.changes()
        && !(kind instanceof NetworkStep.StopSlowServices || kind instanceof LiftHolds);
  }

  private void check(StepKind kind, SavedPlan.Line now) {
    boolean hasSubjects = saved.steps().get(0).subjects().isPresent();
    stale.addIf(
        !kinds.contains(now.kind())
            || (hasSubjects
                && !now.subjects().orElseThrow().stream()
                    .allMatch(name -> subjects.contains(new Fact(now.kind(), name)))),
        STALE_PLAN,
        "It now takes a step that it does not have: " + now.step());
    for (String name : now.interrupts()) {
      // Tasks may have moved between nodes since the plan was saved, so a drain may interrupt any
      // service that existed then.
      boolean isKnown =
          kind instanceof NodeStep.DrainNode
              ? saved.services().map(all -> all.contains(name)).orElse(true)
              : interrupted.contains(new Fact(now.kind(), name));
      stale.addIf(!isKnown, STALE_PLAN, "It now interrupts " + name + " too");
    }
  }
}

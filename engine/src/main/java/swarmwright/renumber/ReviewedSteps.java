package swarmwright.renumber;

import static swarmwright.protocol.ErrorCode.STALE_PLAN;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.json.Documents;
import swarmwright.plan.Act;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.Step;

/**
 * Holds a plan to the steps that were reviewed: their kinds, what they act on and whom they
 * interrupt. Their words do not count, so a plan outlasts a release that changes them. There may be
 * fewer steps, as when a plan that was begun is applied again.
 */
final class ReviewedSteps {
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

  static SavedPlan.Line lineOf(Step step, Part part, Estate estate) {
    String node =
        part.host().isEmpty() ? "" : " on " + SavedPlan.nameOf(estate.host(part.host()).node());
    return new SavedPlan.Line(
        Documents.kindOf(step.act()),
        step.description(),
        step.interrupts(),
        Optional.of(subjectsOf(step.act(), part).stream().map(name -> name + node).toList()));
  }

  private static List<String> subjectsOf(Act act, Part part) {
    List<String> names = new ArrayList<>();
    if (act instanceof Act.HoldRange range) {
      names.add("range " + range.subnet());
    } else if (act instanceof Act.ReleaseRange range) {
      names.add("range " + range.subnet());
    } else if (act instanceof Act.RemoveNetwork step) {
      names.add("network " + step.network().name());
    } else if (act instanceof Act.CreateNetwork step) {
      names.add("network " + step.network().name());
    } else if (act instanceof Act.ConnectContainers step) {
      SavedContainer.names(step.containers())
          .forEach(name -> names.add("container " + name + " of " + step.network().name()));
    } else if (part.change() instanceof Rebuild rebuild) {
      names.add("the daemon");
      if (act instanceof Act.StartContainers) {
        rebuild
            .bridge()
            .orElseThrow()
            .containerNames()
            .forEach(name -> names.add("container " + name));
      } else if (act instanceof Act.EditDaemonConfig) {
        rebuild
            .daemon()
            .orElseThrow()
            .addresses()
            .keySet()
            .forEach(old -> names.add("address " + old));
      }
    }
    return names;
  }

  /** A way back has no steps, since they depend on how far the run got. */
  static void check(SavedPlan saved, Plan plan, Estate estate, Obstacles stale) {
    if (saved.steps().isEmpty()) {
      return;
    }
    ReviewedSteps reviewed = new ReviewedSteps(saved, stale);
    for (Part part : plan.parts()) {
      part.steps().stream()
          .filter(step -> part.resumes().isEmpty() && binds(step.act()))
          .forEach(step -> reviewed.check(step.act(), lineOf(step, part, estate)));
    }
    // Where steps have no subjects, only this shows that an idle bridge has come into use.
    String drain = Documents.kindOf(new Act.DrainNode());
    stale.addIf(
        plan.steps().stream().filter(step -> step.act() instanceof Act.DrainNode).count()
            > saved.steps().stream().filter(line -> line.kind().equals(drain)).count(),
        STALE_PLAN,
        "It now drains more nodes");
  }

  /** Whether a service is slow, or still held, depends on whether it runs at this moment. */
  private static boolean binds(Act act) {
    return act.changes() && !(act instanceof Act.StopSlowServices || act instanceof Act.LiftHolds);
  }

  private void check(Act act, SavedPlan.Line now) {
    boolean hasSubjects = saved.steps().get(0).subjects().isPresent();
    stale.addIf(
        !kinds.contains(now.kind())
            || (hasSubjects
                && !now.subjects().orElseThrow().stream()
                    .allMatch(name -> subjects.contains(new Fact(now.kind(), name)))),
        STALE_PLAN,
        "It now takes a step that it does not have: " + now.step());
    for (String name : now.interrupts()) {
      // A drain's tasks may have moved, which is no change.
      boolean isKnown =
          act instanceof Act.DrainNode
              ? saved.services().map(all -> all.contains(name)).orElse(true)
              : interrupted.contains(new Fact(now.kind(), name));
      stale.addIf(!isKnown, STALE_PLAN, "It now interrupts " + name + " too");
    }
  }
}

package swarmwright.renumber;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.DaemonEdit;
import swarmwright.gwbridge.Rebuild;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.renumber.PlaceholderStep.HoldRange;
import swarmwright.renumber.PlaceholderStep.ReleaseRange;
import swarmwright.services.Drain;
import swarmwright.services.NetworkChange;
import swarmwright.services.Strategy;

/** Turns a plan into the documents that are saved: the plan itself, and its way back. */
public final class PlanExport {
  private final SwarmSnapshot snapshot;
  private final Plan plan;
  private final Optional<Set<String>> accepted;
  private final Instant now;
  private final List<SavedPlan.Entry> entries = new ArrayList<>();
  private final Map<String, Rebuild> rebuilds = new LinkedHashMap<>();
  private final List<String> held;

  public PlanExport(SwarmSnapshot snapshot, Plan plan, Set<String> accepted, Instant now) {
    this.accepted = Optional.of(accepted);
    this.snapshot = snapshot;
    this.plan = plan;
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
    held = new ArrayList<>(heldBefore());
    for (PlannedChange planned : plan.changes()) {
      String node =
          planned.host().isEmpty() ? "" : SavedPlan.nameOf(snapshot.host(planned.host()).node());
      Strategy strategy =
          planned.change() instanceof NetworkChange change ? change.strategy() : Strategy.REFUSE;
      for (NetworkTransition transition : planned.change().transitions()) {
        if (transition.removes() || !transition.from().equals(transition.to())) {
          entries.add(
              new SavedPlan.Entry(
                  transition.from().or(transition::to).orElseThrow().name(),
                  node,
                  transition.from(),
                  transition.to(),
                  strategy,
                  transition.from().equals(transition.to())));
        }
      }
      if (planned.change() instanceof Rebuild rebuild) {
        rebuilds.put(planned.host(), rebuild);
      }
    }
    for (Step step : plan.steps()) {
      if (step.kind() instanceof HoldRange range && !held.contains(range.subnet())) {
        held.add(range.subnet());
      } else if (step.kind() instanceof ReleaseRange range) {
        held.remove(range.subnet());
      }
    }
  }

  private List<String> heldBefore() {
    return snapshot.cluster().heldRanges().stream().map(Subnet::toString).toList();
  }

  /** {@code reserved} are the ranges that the plan clears. */
  public SavedPlan forward(List<String> reserved, List<String> excluded) {
    List<SavedPlan.Line> lines =
        plan.changes().stream()
            .flatMap(
                planned ->
                    planned.steps().stream()
                        .map(step -> ReviewedSteps.lineOf(step, planned, snapshot)))
            .toList();
    return new SavedPlan(
            SavedPlan.FORMAT,
            now.toString(),
            SavedPlan.membersOf(snapshot.cluster()),
            reserved,
            entries,
            nodes(false),
            held,
            lines,
            PlanSummary.of(plan, snapshot),
            accepted,
            Optional.of(snapshot.swarmId()),
            Optional.of(new TreeSet<>(snapshot.cluster().serviceNames().values())),
            PoolMove.of(plan, snapshot),
            Optional.of(excluded).filter(names -> !names.isEmpty()),
            Optional.empty())
        .sealed();
  }

  /** The plan that reverses this one. It can be applied at any point of the run, and after it. */
  public SavedPlan wayBack() {
    List<SavedPlan.Entry> back = new ArrayList<>();
    for (SavedPlan.Entry entry : entries) {
      // A network that was created stays. The old MTU is spelled out, since the daemons' default
      // may be the new one by then.
      if (!entry.force() && entry.from().isPresent()) {
        NetworkSpec old = entry.from().get();
        boolean changesMtu = entry.to().filter(next -> next.mtu() != old.mtu()).isPresent();
        back.add(
            new SavedPlan.Entry(
                entry.name(),
                entry.node(),
                entry.to(),
                Optional.of(changesMtu ? old.withMtu(old.mtu()) : old),
                entry.strategy(),
                false));
      }
    }
    return new SavedPlan(
            SavedPlan.FORMAT,
            now.toString(),
            SavedPlan.membersOf(snapshot.cluster()),
            List.of(),
            back,
            nodes(true),
            heldBefore(),
            List.of(),
            PlanSummary.NONE,
            accepted,
            Optional.of(snapshot.swarmId()),
            Optional.empty(),
            PoolMove.of(plan, snapshot).map(PoolMove::reversed),
            Optional.empty(),
            Optional.empty())
        .sealed();
  }

  private List<SavedPlan.OnNode> nodes(boolean isBack) {
    List<SavedPlan.OnNode> nodes = new ArrayList<>();
    rebuilds.forEach(
        (name, rebuild) -> {
          Optional<DaemonEdit> edit = rebuild.daemon();
          boolean stopsContainers =
              rebuild.bridge().filter(bridge -> !bridge.containers().isEmpty()).isPresent();
          boolean allowsDowntime = rebuild.drain().filter(Drain::allowsDowntime).isPresent();
          nodes.add(
              new SavedPlan.OnNode(
                  SavedPlan.nameOf(snapshot.host(name).node()),
                  rebuild.method(),
                  stopsContainers || snapshot.host(name).rules().restartsContainers(),
                  allowsDowntime,
                  rebuild.redirect().isPresent(),
                  edit.map(isBack ? DaemonEdit::after : DaemonEdit::before),
                  edit.map(isBack ? DaemonEdit::wayBack : DaemonEdit::after)));
        });
    return nodes;
  }
}

package swarmwright.network;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Network;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Run;
import swarmwright.plan.Step;
import swarmwright.plan.Words;

/** Observes, checks and changes networks: the work that the single and the list module share. */
final class Convergence {
  private final Run run;
  private final Inventory inventory;
  private final Planners planners;
  private final List<Map<String, Object>> steps = new ArrayList<>();

  Convergence(Run run) {
    this.run = run;
    this.inventory = new Inventory(run);
    this.planners = new Planners(run);
  }

  Change plan(NetworkWish wish) {
    return Change.plan(wish, inventory, planners, run.result()::warn);
  }

  /** Adds what stands in the way of {@code change}, which is one of {@code all}. */
  void check(Change change, List<Change> all, Obstacles obstacles) {
    if (change.isEmpty()) {
      return;
    }
    Guards.check(change, all, inventory, obstacles);
    if (obstacles.isEmpty()
        && change.handler() == Change.Handler.DIRECT
        && change.removed().isPresent()) {
      Set<String> moved =
          change.guests().leaving().stream().map(Guests.Guest::id).collect(Collectors.toSet());
      Holders holders = new Holders(run.docker(), change.removed().get(), moved);
      List<String> left =
          run.briefWaiter(Holders.RELEASE)
              .tryUntil(change.name() + " to be released", holders::foreign);
      if (!left.isEmpty()) {
        obstacles.add(
            NetworkCode.NETWORK_IN_USE,
            "It is held by " + Words.list(left) + ". Stop or disconnect each first");
      }
    }
  }

  /** The planners refuse running containers, so those that are carried over here are stopped. */
  private boolean delegate(Change change) {
    Guests guests = change.guests();
    if (guests.isEmpty() || run.checkMode()) {
      return planners.converge(change);
    }
    planners.rehearse(change);
    Lifecycle lifecycle = new Lifecycle(run);
    change.existing().ifPresent(old -> lifecycle.disconnect(old, guests.leaving()));
    List<Guests.Guest> arriving = guests.leaving();
    try {
      planners.converge(change);
      arriving = guests.arriving();
      return true;
    } finally {
      Optional<Network> now = lifecycle.named(change.name());
      if (now.isPresent()) {
        lifecycle.connect(now.get(), arriving);
      }
    }
  }

  /** The steps so far, with a journalled planner's work as one. */
  List<Map<String, Object>> steps() {
    return steps;
  }

  Report apply(Change change) {
    boolean changed = !change.isEmpty();
    Optional<Network> now = change.existing();
    if (change.handler() == Change.Handler.DIRECT) {
      steps.addAll(DirectChange.plan(change).describe());
      run.result().put("plan", steps);
      if (changed && !run.checkMode()) {
        now = new DirectChange(run, change).apply();
        run.result().put("plan", steps);
      }
    } else {
      List<String> services = change.removed().map(inventory::servicesOn).orElse(List.of());
      changed = delegate(change) || !change.guests().isEmpty();
      if (changed) {
        steps.addAll(
            new Plan<>(
                    List.of(
                        Step.of(
                            "Converge network " + change.name() + " under a journal",
                            services,
                            none -> {})))
                .describe());
      }
      now = new Lifecycle(run).named(change.name());
    }
    if (changed) {
      run.result().changed();
    }
    return new Report(
        run,
        change,
        changed,
        now.flatMap(network -> run.docker().networks().inspect(network.id())));
  }
}

package swarmwright.network;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Networks;
import swarmwright.plan.Plan;
import swarmwright.plan.Run;
import swarmwright.plan.Runner;
import swarmwright.plan.Step;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** Carries out a change that no service depends on, and puts everything back if a step fails. */
final class DirectChange {
  private final Run run;
  private final Change change;
  private final Lifecycle lifecycle;
  private final Planners planners;
  private Optional<Network> current;
  private Optional<Network> made = Optional.empty();

  DirectChange(Run run, Change change) {
    this.run = run;
    this.change = change;
    this.lifecycle = new Lifecycle(run);
    this.planners = new Planners(run);
    this.current = change.existing();
  }

  static Plan<DirectChange> plan(Change change) {
    List<Step<DirectChange>> steps = new ArrayList<>();
    List<Guests.Guest> leaving = change.guests().leaving();
    List<Guests.Guest> arriving = change.guests().arriving();
    if (!leaving.isEmpty()) {
      steps.add(
          Step.of(
              "Disconnect " + Words.named("container", names(leaving)) + " from " + change.name(),
              names(leaving.stream().filter(guest -> guest.container().isUp()).toList()),
              work -> work.lifecycle.disconnect(work.current.orElseThrow(), leaving)));
    }
    change
        .removed()
        .ifPresent(
            old -> steps.add(Step.of("Remove network " + old.name(), work -> work.remove(old))));
    change
        .created()
        .ifPresent(
            spec ->
                steps.add(
                    Step.of(
                        "Create network " + spec.name() + " with driver " + spec.driver(),
                        work -> work.createAndVerify(spec))));
    if (!arriving.isEmpty()) {
      steps.add(
          Step.of(
              "Connect " + Words.named("container", names(arriving)) + " to " + change.name(),
              work -> work.lifecycle.connect(work.current.orElseThrow(), arriving)));
    }
    return new Plan<>(steps);
  }

  private static List<String> names(List<Guests.Guest> guests) {
    return guests.stream().map(Guests.Guest::name).toList();
  }

  /** Returns the network that there is now. */
  Optional<Network> apply() {
    try {
      plan(change).apply(run, this);
    } catch (Failure e) {
      if (change.existing().isEmpty() && made.isEmpty()) {
        throw e;
      }
      boolean touched = !change.guests().isEmpty() || !current.equals(change.existing());
      if (!touched && survivor(current.orElseThrow()).isPresent()) {
        throw e;
      }
      run.result().changed();
      throw Runner.undoAfter(run, e, this::undo, this::stranded);
    }
    return current;
  }

  private void remove(Network network) {
    if (network.isIngress()) {
      planners.setIngress(Optional.empty());
    } else {
      lifecycle.remove(network);
    }
    current = Optional.empty();
  }

  private Network create(NetworkSpec spec) {
    if (!spec.ingress()) {
      return lifecycle.create(spec);
    }
    planners.setIngress(Optional.of(spec));
    return lifecycle.named(spec.name()).orElseThrow();
  }

  private void createAndVerify(NetworkSpec spec) {
    made = Optional.of(create(spec));
    current = made;
    List<String> unmet =
        Differences.between(change.wish(), made.get().spec()).stream()
            .map(Differences.Difference::name)
            .toList();
    if (!unmet.isEmpty()) {
      run.result()
          .warn(
              "Docker created "
                  + spec.name()
                  + " but does not show the given "
                  + Words.list(unmet)
                  + ". The next run will recreate it.");
    }
  }

  private String undo() {
    if (current.isPresent()) {
      List<Guests.Guest> arrived =
          change.guests().arriving().stream()
              .filter(
                  guest ->
                      made.isPresent()
                          || change.guests().leaving().stream()
                              .noneMatch(left -> left.id().equals(guest.id())))
              .toList();
      lifecycle.disconnect(current.get(), arrived);
    }
    made.ifPresent(this::remove);
    if (change.existing().isEmpty()) {
      return "The new network was removed again.";
    }
    Network old = change.existing().get();
    Optional<Network> survivor = survivor(old);
    Network back = survivor.orElseGet(() -> create(ownSettings(old.spec())));
    if (!old.spec().isMetBy(back.spec()) && survivor.isEmpty() && old.isAllocated()) {
      throw new Failure(
          NetworkCode.NOT_AS_REQUESTED,
          "The network now named " + old.name() + " has other settings than the old one");
    }
    lifecycle.connect(back, change.guests().leaving());
    return "Network "
        + old.name()
        + (survivor.isPresent()
            ? " is as it was"
            : " is back with its old settings, under a new ID")
        + (change.guests().leaving().isEmpty() ? "." : ", and so are its containers.");
  }

  private Optional<Network> survivor(Network old) {
    Networks networks = run.docker().networks();
    return old.isSwarmScoped()
        ? networks.inCluster(network -> network.id().equals(old.id())).stream().findFirst()
        : networks.inspect(old.id());
  }

  /** Docker shows inherited settings as the network's own, but refuses them beside config_from. */
  private static NetworkSpec ownSettings(NetworkSpec spec) {
    return spec.configFrom().isEmpty()
        ? spec
        : new NetworkSpec(
            spec.name(),
            spec.driver(),
            spec.scope(),
            false,
            spec.internal(),
            spec.attachable(),
            true,
            false,
            false,
            spec.configFrom(),
            "default",
            Map.of(),
            List.of(),
            Map.of(),
            Map.of());
  }

  private String stranded() {
    change.existing().ifPresent(old -> run.result().put("previous_network", old.document()));
    List<String> guests =
        change.guests().leaving().stream()
            .map(
                guest ->
                    (guest.name() + " " + String.join(" ", guest.settings().fixedAddresses()))
                        .strip())
            .toList();
    return "Network "
        + change.name()
        + " may be missing or incomplete; `previous_network` has what it was. Remove the cause and"
        + " run the task again"
        + (guests.isEmpty()
            ? "."
            : ", then check the connections of " + Words.named("container", guests) + ".");
  }
}

package swarmwright.network;

import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.gwbridge.Rebuilder;
import swarmwright.node.Outcome;
import swarmwright.node.Wish;
import swarmwright.plan.Run;
import swarmwright.replace.Replacer;
import swarmwright.replace.Strategy;
import swarmwright.replace.Subject;

/** Hands the networks that a swarm relies on to the journalled planners. */
record Planners(Run run) {
  /** Work that an earlier run left, and the network that it started from. */
  record Unfinished(Change.Handler handler, NetworkSpec network) {}

  /** A killed run may have left the network missing, or right but with its services detached. */
  Optional<Unfinished> unfinished(
      NetworkWish wish, Optional<Network> existing, Inventory inventory) {
    if (existing.filter(network -> !network.isSwarmScoped()).isPresent()
        || !inventory.info().isManager()
        || !inventory.hasJournal()) {
      return Optional.empty();
    }
    String name = existing.map(Network::name).orElse(wish.name());
    return journalled(Subject.overlay(name), name)
        .map(spec -> new Unfinished(Change.Handler.OVERLAY, spec))
        .or(
            () ->
                journalled(Subject.ingress(), name)
                    .filter(spec -> wish.ingress().orElse(true))
                    .map(spec -> new Unfinished(Change.Handler.INGRESS, spec)));
  }

  private Optional<NetworkSpec> journalled(Subject subject, String name) {
    if (!Replacer.isUnfinished(run, subject)) {
      return Optional.empty();
    }
    try (Run rehearsal = run.rehearsal()) {
      Outcome work =
          new Replacer(rehearsal, subject, Strategy.REFUSE)
              .converge((current, obstacles) -> current, false);
      return Stream.concat(work.before().stream(), work.after().stream())
          .filter(spec -> spec.name().equals(name))
          .findFirst();
    }
  }

  boolean isRebuilding(NetworkWish wish) {
    return wish.name().equals(Network.GWBRIDGE) && Rebuilder.isUnfinished(run);
  }

  /** Returns whether anything changed. */
  boolean converge(Change change) {
    NetworkWish asked = change.wish();
    Wish wish =
        (current, obstacles) -> {
          if (!asked.isPresent()) {
            return Optional.empty();
          }
          return current
              .filter(spec -> Differences.between(asked, spec).isEmpty())
              .or(() -> Optional.of(asked.amending(current)));
        };
    if (change.handler() == Change.Handler.GWBRIDGE) {
      return new Rebuilder(run).converge(wish, asked.isForced()).changed();
    }
    Subject subject =
        change.handler() == Change.Handler.INGRESS
            ? Subject.ingress()
            : Subject.overlay(change.name());
    return new Replacer(run, subject, asked.args().get(NetworkOptions.STRATEGY))
        .converge(wish, asked.isForced())
        .changed();
  }

  /** Throws the refusal that {@link #converge} would, and changes nothing. */
  void rehearse(Change change) {
    try (Run rehearsal = run.rehearsal()) {
      new Planners(rehearsal).converge(change);
    }
  }

  /** Creates or removes the ingress network, as one half of a change of kind. */
  void setIngress(Optional<NetworkSpec> wanted) {
    new Replacer(run, Subject.ingress(), Strategy.REFUSE)
        .converge((current, obstacles) -> wanted, false);
  }
}

package swarmwright.run;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import swarmwright.plan.Act;
import swarmwright.plan.Act.AwaitTasks;
import swarmwright.plan.Act.ConnectContainers;
import swarmwright.plan.Act.DrainNode;
import swarmwright.plan.Act.ReopenNode;
import swarmwright.plan.Act.StartContainers;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.Step;
import swarmwright.plan.Strategy;
import swarmwright.protocol.Words;

/** Times what each part of a plan interrupts, as the host that leads the run sees it. */
final class Interruptions {
  /** An entry of a result's {@code interruptions} key. */
  record Entry(String what, long seconds) {}

  final List<Entry> entries = new ArrayList<>();

  // Milliseconds on the wall clock, since they pass between processes. They are 0 until known.
  private long since;
  private long until;
  private boolean isResumed;

  /** The part takes over work that an earlier run began {@code then}, and may have left down. */
  void resume(Instant then) {
    since = then.toEpochMilli();
    isResumed = true;
  }

  /** An undo interrupts until its own end. */
  void prolong() {
    until = 0;
  }

  /** Notes that the part has come to the step at {@code index}, or to its end. */
  void reach(Part part, int index, Instant now) {
    List<Step> steps = part.steps();
    if (since == 0 && steps.stream().limit(index + 1L).anyMatch(Interruptions::begins)) {
      since = now.toEpochMilli();
    }
    if (since != 0 && until == 0 && steps.stream().skip(index).noneMatch(Interruptions::ends)) {
      until = now.toEpochMilli();
    }
  }

  void close(Part part, Instant now) {
    reach(part, part.steps().size(), now);
    if (since != 0) {
      describe(part.change())
          .map(what -> isResumed ? what + " (counted from the run that was cut short)" : what)
          .ifPresent(what -> entries.add(new Entry(what, Math.max(0, until - since + 999) / 1000)));
    }
    since = 0;
    until = 0;
    isResumed = false;
  }

  private static boolean begins(Step step) {
    return !step.interrupts().isEmpty() || step.act() instanceof DrainNode;
  }

  private static boolean ends(Step step) {
    Act act = step.act();
    return act instanceof AwaitTasks
        || act instanceof ConnectContainers
        || act instanceof ReopenNode
        || act instanceof StartContainers;
  }

  /** A detour interrupts only what its plan warns of. */
  private static Optional<String> describe(Change change) {
    List<String> shares = new ArrayList<>();
    if (change instanceof NetworkChange network) {
      if (!network.services().isEmpty() && network.detour().isEmpty()) {
        shares.add(
            Words.some("service", network.serviceNames())
                + (network.strategy() == Strategy.STOP ? " stopped" : " off " + network.title()));
      }
      List<String> containers =
          network.networks().stream()
              .flatMap(one -> one.before().stream())
              .filter(SavedContainer::isUp)
              .map(SavedContainer::name)
              .distinct()
              .toList();
      if (!containers.isEmpty()) {
        shares.add(Words.some("container", containers) + " disconnected");
      }
    } else if (change instanceof Rebuild rebuild) {
      shares.add(
          rebuild.hostname()
              + " drained"
              + (rebuild.steering().isPresent() ? ", with its ports served by a peer" : ""));
      rebuild
          .bridge()
          .map(Rebuild.Bridge::containerNames)
          .filter(names -> !names.isEmpty())
          .ifPresent(names -> shares.add(Words.some("container", names) + " stopped"));
    }
    return Optional.of(String.join("; ", shares)).filter(what -> !what.isEmpty());
  }
}

package swarmwright.planner;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.NetworkCopy;
import swarmwright.plan.Act.ReopenNode;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.Step;
import swarmwright.plan.Swap;

/** The way back from a part that failed. */
public final class Undo {
  private Undo() {}

  /** Empty if the network and its containers are as they were. */
  public static Optional<Part> of(Part part, NetworkChange change, Optional<NetworkCopy> present) {
    Swap swap = change.swap().turnedBack(present);
    boolean isIntact =
        part.resumes().isEmpty()
            && present.map(NetworkCopy::id).orElse("").equals(change.swap().doomedId());
    if (isIntact && !change.isReliedOn() && change.before().isEmpty() && change.after().isEmpty()) {
      return Optional.empty();
    }
    // For the steps, those that were to arrive are the ones to send away.
    List<SavedContainer> known =
        Stream.concat(
                change.before().stream(),
                change.after().stream().filter(each -> !each.isAmong(change.before())))
            .toList();
    NetworkChange way =
        new NetworkChange(
            change.network(),
            change.strategy(),
            change.recreates(),
            swap,
            change.services(),
            change.pins(),
            known,
            change.before());
    return Optional.of(
        part.with(
            change.with(swap, change.before()), NetworkSteps.of(way, present.isPresent(), true)));
  }

  /**
   * {@code node} is how the node stands, if it has been taken apart. With no old bridge, Docker's
   * own comes back.
   */
  public static Part of(Part part, Rebuild change, Optional<Diagnosis> node) {
    Rebuild back =
        change
            .seenAs(node.map(seen -> seen.node().id()).orElse(""))
            .with(
                change.drain(),
                change
                    .bridge()
                    .map(
                        bridge -> {
                          Swap swap = bridge.swap();
                          Swap whole =
                              new Swap(
                                  swap.doomedId(),
                                  swap.from()
                                      .or(
                                          () ->
                                              Optional.of(Diagnosis.DEFAULT)
                                                  .filter(unused -> bridge.disruptive())),
                                  swap.to());
                          return bridge.with(
                              whole.turnedBack(node.flatMap(seen -> seen.node().gwbridge())),
                              bridge.containers());
                        }));
    return part.with(
        back,
        Stream.concat(
                node.stream().flatMap(seen -> RebuildSteps.onNode(back, seen).stream()),
                RebuildSteps.putBack(back).stream())
            .toList());
  }

  /** Only a drain can be taken back; a join or a leave that fails says itself how things stand. */
  public static Optional<Part> of(Part part, Change.Membership change) {
    return change
        .drain()
        .filter(unused -> !part.isApart())
        .map(
            drain ->
                part.with(
                    change,
                    List.of(
                        Step.onManager(
                            new ReopenNode(false),
                            "Set the node back to " + drain.spec().availability()))));
  }
}

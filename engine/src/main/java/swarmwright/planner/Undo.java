package swarmwright.planner;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import swarmwright.cluster.Diagnosis;
import swarmwright.cluster.NetworkCopy;
import swarmwright.cluster.NodeState;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Act;
import swarmwright.plan.Act.ReopenNode;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.Step;
import swarmwright.plan.Swap;

/** The way back from a part that failed. */
public final class Undo {
  private Undo() {}

  /**
   * Empty if the networks and their containers are as they were. {@code now} gives each as it is.
   */
  public static Optional<Part> of(
      Part part, NetworkChange change, Function<NetworkRef, Optional<NetworkCopy>> now) {
    List<Replacement> aims = new ArrayList<>();
    List<Replacement> ways = new ArrayList<>();
    Set<NetworkRef> existing = new HashSet<>();
    // A journal on another host goes only when that host takes a step.
    boolean isIntact = part.resumes().isEmpty() && part.host().isEmpty() && !change.isReliedOn();
    for (Replacement one : change.networks()) {
      Optional<NetworkCopy> present = now.apply(one.network());
      present.ifPresent(unused -> existing.add(one.network()));
      Swap back = one.swap().turnedBack(present);
      // For the steps, those that were to arrive are the ones to send away.
      List<SavedContainer> known = new ArrayList<>(one.before());
      one.after().stream().filter(each -> !each.isAmong(one.before())).forEach(known::add);
      isIntact &=
          known.isEmpty() && present.map(NetworkCopy::id).orElse("").equals(one.swap().doomedId());
      aims.add(one.with(back, one.before()));
      ways.add(new Replacement(one.network(), one.recreates(), back, known, one.before()));
    }
    List<Step> steps =
        new ArrayList<>(NetworkSteps.of(change.with(ways), existing::contains, true));
    steps.removeIf(step -> step.act() instanceof Act.BuildsDetour);
    return isIntact ? Optional.empty() : Optional.of(part.with(change.with(aims), steps));
  }

  /**
   * {@code node} is how the node stands, if it has been taken apart. With no old bridge, Docker's
   * own comes back.
   */
  public static Part of(Part part, Rebuild change, Optional<Diagnosis> node) {
    Optional<NodeState> now = node.map(Diagnosis::node);
    Rebuild back =
        change
            .seenAs(now.map(NodeState::id).orElse(""))
            .with(change.drain(), change.bridge().map(bridge -> turnedBack(bridge, now)));
    return part.with(
        back,
        Stream.concat(
                node.stream().flatMap(seen -> RebuildSteps.onNode(back, seen, List.of()).stream()),
                RebuildSteps.putBack(back).stream())
            .toList());
  }

  private static Rebuild.Bridge turnedBack(Rebuild.Bridge bridge, Optional<NodeState> node) {
    Swap swap = bridge.swap();
    Optional<NetworkSpec> old =
        swap.from().or(() -> Optional.of(Diagnosis.DEFAULT).filter(unused -> bridge.disruptive()));
    // Until its next restart, the daemon would give the old bridge the new default MTU.
    if (bridge
        .daemon()
        .filter(
            edit ->
                !edit.after().defaultMtus().equals(edit.before().defaultMtus())
                    && node.filter(edit::isLoadedBy).isPresent())
        .isPresent()) {
      old = old.map(spec -> spec.withMtu(spec.mtu()));
    }
    Swap back =
        new Swap(swap.doomedId(), old, swap.to()).turnedBack(node.flatMap(NodeState::gwbridge));
    return bridge
        .with(back, bridge.containers())
        .with(bridge.daemon().flatMap(edit -> node.map(edit::turnedBack)));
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

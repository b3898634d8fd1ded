package swarmwright.network;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.detour.DetourLayout;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.plan.ChangeType;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.safety.SafetyChecks;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NetworkRef;

/** How the runner reviews, undoes and resumes a change of networks. */
public final class NetworkChangeType implements ChangeType {
  @Override
  public boolean handles(Change change) {
    return change instanceof NetworkChange;
  }

  @Override
  public PlannedChange review(
      PlannedChange planned, Observer observer, Duration patience, Obstacles obstacles) {
    ClusterState cluster = planned.safety().applyTo(observer.cluster(Observer.Depth.EVERYTHING));
    NetworkChange unreviewed = (NetworkChange) planned.change();
    PlannedChange reviewed = planned;
    if (!unreviewed.oldIds().isEmpty()) {
      NetworkChange change = DetourLayout.review(ServiceGuards.save(unreviewed, cluster), cluster);
      if (change.isReliedOn()) {
        NodeGuards.checkReady(cluster, Set.of(), obstacles);
        ServiceGuards.check(change, cluster, patience, obstacles);
      }
      reviewed = planned.with(change, NetworkProcedure.of(change, network -> true, false));
    }
    SafetyChecks.checkServices(reviewed, cluster, patience, obstacles);
    return reviewed;
  }

  /** Only its own node knows of a local network. */
  @Override
  public boolean needsDiagnosis(PlannedChange planned) {
    return !((NetworkChange) planned.change()).first().network().inSwarm();
  }

  @Override
  public Optional<PlannedChange> undo(
      PlannedChange planned, Observer observer, Optional<Diagnosis> node) {
    return NetworkProcedure.undo(
        planned,
        (NetworkChange) planned.change(),
        network ->
            node.isEmpty()
                ? observer.read(network).map(NetworkCopy::of)
                : node.get().node().networks().stream()
                    .filter(each -> network.is(each.spec()))
                    .findFirst());
  }

  @Override
  public Optional<PlannedChange> remainder(Change journalled, Observer observer) {
    NetworkChange begun = (NetworkChange) journalled;
    List<Replacement> targets = new ArrayList<>();
    Set<NetworkRef> existing = new HashSet<>();
    for (Replacement replacement : begun.networks()) {
      Optional<NetworkCopy> present = observer.read(replacement.network()).map(NetworkCopy::of);
      present.ifPresent(unused -> existing.add(replacement.network()));
      targets.add(
          replacement.with(
              replacement.transition().aimedAt(replacement.transition().to(), present),
              replacement.after()));
    }
    NetworkChange change = begun.with(targets);
    return Optional.of(
        new PlannedChange(
            change,
            NetworkProcedure.of(change, existing::contains, true),
            "",
            Optional.of(begun),
            false));
  }

  @Override
  public Optional<Change> fromFormatOne(String operation, JsonNode work) {
    return operation.equals("replace-network")
        ? Optional.of(NetworkFormatOne.read(work))
        : Optional.empty();
  }
}

package swarmwright.planner;

import static swarmwright.protocol.ErrorCode.FOREIGN_NODE;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import swarmwright.cluster.ClusterState;
import swarmwright.plan.Drain;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.safety.SafetyChecks;

/** Asks a part's guards again when its turn comes, and saves the services as they are by then. */
public final class Review {
  private Review() {}

  /**
   * Whether {@link #of} has anything to ask. Work that is resumed has its values from the journal.
   */
  public static boolean appliesTo(Part part) {
    return part.resumes().isEmpty() && part.change().takesLock() && part.change().needsJournal();
  }

  /**
   * The node whose services are all that {@link #of} asks about, if there is one. A rejoin concerns
   * any service that names the node, and a detour any that has a port.
   */
  public static Optional<String> soleNode(Part part) {
    return part.change() instanceof Rebuild rebuild
            && rebuild.method() == Rebuild.Method.RESTART
            && rebuild.steering().isEmpty()
        ? Optional.of(rebuild.firstId())
        : Optional.empty();
  }

  public static Part of(Part part, ClusterState now, Duration patience, Obstacles obstacles) {
    if (part.resumes().isPresent()) {
      return part;
    }
    ClusterState cluster =
        now.withTies(service -> Optional.ofNullable(part.terms().ties().get(service.id())));
    Part reviewed = withServicesOf(cluster, part, patience, obstacles);
    SafetyChecks.checkServices(reviewed, cluster, patience, obstacles);
    return reviewed;
  }

  private static Part withServicesOf(
      ClusterState cluster, Part part, Duration patience, Obstacles obstacles) {
    if (part.change() instanceof Rebuild rebuild) {
      Optional<Drain> drain =
          cluster
              .node(rebuild.firstId())
              .map(
                  node ->
                      DrainGuards.forRebuild(
                          cluster,
                          node,
                          new DrainGuards.Rules(
                              rebuild.method(),
                              rebuild.drain().orElseThrow().allowsDowntime(),
                              patience),
                          obstacles));
      obstacles.addIf(
          drain.isEmpty(), FOREIGN_NODE, "The swarm no longer has node " + rebuild.firstId());
      Rebuild drained = rebuild.with(drain, rebuild.bridge());
      return part.with(
          rebuild.steering().isPresent()
              ? DetourGuards.keepPorts(drained, cluster, obstacles)
              : drained,
          part.steps());
    }
    if (part.change() instanceof NetworkChange planned && !planned.doomedIds().isEmpty()) {
      NetworkChange change = DetourLayout.review(ServiceGuards.save(planned, cluster), cluster);
      if (change.isReliedOn()) {
        NodeGuards.checkReady(cluster, Set.of(), obstacles);
        ServiceGuards.check(change, cluster, patience, obstacles);
      }
      return part.with(change, NetworkSteps.of(change, network -> true, false));
    }
    return part;
  }
}

package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.MANAGER_NEEDED;
import static swarmwright.protocol.ErrorCode.STANDALONE_CONTAINERS;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Claim;
import swarmwright.address.Demand;
import swarmwright.docker.Availability;
import swarmwright.docker.NetworkSpec;
import swarmwright.network.AddressGuards;
import swarmwright.network.AddressMove;
import swarmwright.network.IntendedState;
import swarmwright.network.NodeGuards;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.RunScope;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Observation;
import swarmwright.swarm.Quorum;

/**
 * Lists the checks that a rebuild must pass.
 *
 * @param ofDrain the obstacles that were found while the drain was planned
 */
record RebuildGuards(
    BridgeIntent intent,
    RunScope run,
    RebuildJournals journals,
    List<AddressMove> moves,
    Demand demand,
    Obstacles ofDrain) {
  /** {@code ofRequest} are the obstacles that were found while the change was planned. */
  Obstacles check(Optional<Rebuild> change, IntendedState intended, Obstacles ofRequest) {
    Obstacles found = new Obstacles();
    Observation observed = journals.observed();
    boolean lacksCluster =
        observed.cluster().isEmpty()
            && (observed.info().isManager()
                || !observed.info().hostname().equals(intent.node().hostname()));
    if (lacksCluster) {
      NodeGuards.explainNoCluster(observed, found);
    }
    found.addAll("", ofRequest);
    List<Claim> reserved = AddressGuards.reserved(intent.rules().reserved(), found);
    if (change.isEmpty()) {
      return found;
    }
    Rebuild rebuild = change.get();
    boolean resumes = journals.unfinished().isPresent();
    if (rebuild.daemon().isPresent()) {
      DaemonEdit edit = rebuild.daemon().get();
      intent
          .daemon()
          .ifPresent(daemon -> DaemonGuards.check(edit, daemon.survey(), rebuild.method(), found));
      DaemonSubnets.warnOfLessRoom(edit, found);
    }
    NetworkTransition transition = rebuild.replaces().orElseThrow();
    if (transition.to().isPresent() && isNewTarget(transition.to())) {
      AddressGuards.checkSettings(transition, found);
      BridgeGuards.checkDefinition(transition, found);
      moves.forEach(move -> AddressGuards.checkOverlap(move, intended.space(), reserved, found));
      AddressGuards.checkRoom(transition.to().orElseThrow(), demand, found);
    }
    if (rebuild.disrupts(intent.diagnosis())) {
      BridgeGuards.checkNode(rebuild, intent.survey(), intent.diagnosis(), resumes, found);
    }
    if (!resumes) {}
    if (observed.cluster().isEmpty()) {
      found.addIf(
          !lacksCluster && rebuild.isDisruptive(),
          MANAGER_NEEDED,
          "It must be drained first, and is not a manager. Set manager_host, or use the role"
              + " swarm_network");
    } else if (rebuild.disrupts(intent.diagnosis())) {
      checkDrain(rebuild, observed.cluster().get(), found);
    }
    return found;
  }

  /** The two ends of an unfinished rebuild are not checked again. */
  private boolean isNewTarget(Optional<NetworkSpec> target) {
    Optional<NetworkTransition> begun = journals.unfinished().flatMap(Rebuild::replaces);
    return begun.isEmpty()
        || !(target.equals(begun.get().to()) || target.equals(begun.get().from()));
  }

  private void checkDrain(Rebuild rebuild, ClusterState cluster, Obstacles found) {
    found.addIf(
        rebuild.leavesSwarm()
            && Set.of(intent.node().id()).containsAll(run.managers())
            && Quorum.of(cluster.nodes()).managers().size() > 1,
        MANAGER_NEEDED,
        "A manager cannot carry out its own rejoin. Set manager_host to another manager, or have"
            + " one in the play");
    found.addAll("", ofDrain);
    if (rebuild.leavesSwarm() && journals.unfinished().isEmpty()) {
      intent
          .survey()
          .movedPool()
          .ifPresent(
              moved ->
                  found.add(
                      INVALID_SETTING,
                      moved.riskOf(rebuild.hostname())
                          + " after a rejoin. Use the bridge strategy restart"));
    }
    List<String> onOverlays =
        intent.survey().containers().stream()
            .filter(BridgeSurvey.Standalone::isOnOverlay)
            .map(BridgeSurvey.Standalone::name)
            .toList();
    Availability availability =
        rebuild.drain().map(drain -> drain.spec().availability()).orElse(Availability.ACTIVE);
    if (availability != Availability.ACTIVE && !onOverlays.isEmpty()) {
      found.add(
          STANDALONE_CONTAINERS,
          "Its availability is %s, so %s could not attach to an overlay again. Make it active first"
              .formatted(availability, Words.named("container", onOverlays)));
    }
  }
}

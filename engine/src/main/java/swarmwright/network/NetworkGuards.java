package swarmwright.network;

import static swarmwright.protocol.ErrorCode.NETWORK_IN_USE;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Claim;
import swarmwright.detour.DetourGuards;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.plan.RunScope;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Observation;

/**
 * Lists the checks that a change of one network must pass.
 *
 * @param present the network as it is now
 * @param unfinished its replacement as an earlier run left it
 */
record NetworkGuards(
    NetworkIntent intent,
    RunScope run,
    Observation observed,
    Optional<Network> present,
    Optional<Replacement> unfinished,
    NetworkChange change,
    AddressMove move) {
  /** {@code obstacles} are those that were found while the change was planned. */
  Obstacles check(IntendedState intended, Obstacles obstacles) {
    Replacement replacement = change.first();
    Obstacles found = new Obstacles();
    if (replacement.network().inSwarm()
        && observed.cluster().isEmpty()
        && (replaces() || change.hasIngress())) {
      NodeGuards.explainNoCluster(observed, found);
    }
    found.addAll("", obstacles);
    List<Claim> reserved = AddressGuards.reserved(intent.reserved(), found);
    Optional<NetworkSpec> target = replacement.transition().to();
    // Unfinished work is checked only if its target has changed. Otherwise a node that is down
    // would keep the ports unpublished.
    boolean isNewTarget =
        unfinished.isEmpty()
            ? replaces()
            : !target.equals(unfinished.get().transition().to())
                && !target.equals(unfinished.get().transition().from());
    if (intent.inventory().isPresent()) {
      Optional<DeclaredNetwork> declared =
          intent.desired() instanceof DeclaredNetwork task ? Optional.of(task) : Optional.empty();
      new DeclaredNetworkGuards(
              declared, change, isNewTarget, intent.inventory().get(), observed, found)
          .check(present, intended);
    }
    if (isNewTarget && target.isPresent()) {
      AddressGuards.checkIpv6Mtu(target.get(), found);
      if (change.isReliedOn()) {
        AddressGuards.checkSettings(replacement.transition(), found);
        SwarmNetworkGuards.checkTarget(change, observed, found);
      }
      if (target.get().isSwarmScoped()) {
        SwarmNetworkGuards.checkName(change, observed, found);
      }
      if (present.filter(old -> !old.isAllocated()).isPresent()
          && !target.get().options().containsKey(NetworkSpec.ENCRYPTED)) {
        found.warn(
            "Docker does not show the options of "
                + replacement.network()
                + ", which was never allocated. If it was to be encrypted, ask for that again.");
      }
      if (!move.taken().isEmpty()) {
        AddressGuards.checkOverlap(move, intended.space(), reserved, found);
      }
    }
    found.addIf(
        unfinished.isPresent() && target.isEmpty() && !change.services().isEmpty(),
        NETWORK_IN_USE,
        "An unfinished run has yet to put "
            + Words.named("service", change.serviceNames())
            + " back on it. Finish that first");
    if (run.unread().isEmpty() || (unfinished.isPresent() && run.unread().get().isEmpty())) {
      DetourGuards.checkReach(change, observed, found);
    }
    if (unfinished.isEmpty() && change.detour().isPresent()) {
      DetourGuards.checkRange(change, intended.space(), found);
    }
    if (unfinished.isEmpty()) {
      observed.cluster().ifPresent(cluster -> checkSwarm(cluster, intended, found));
    }
    return found;
  }

  private void checkSwarm(ClusterState cluster, IntendedState intended, Obstacles found) {
    Set<String> cured = intended.cured();
    if (change.isReliedOn()) {
      NodeGuards.checkReports(change, replaces(), cluster, observed.nodes().values(), cured, found);
    }
    if (!replaces() && change.hasIngress() && lacksMesh()) {
      SwarmNetworkGuards.checkName(change, observed, found);
    }
    if (replaces()) {
      SwarmNetworkGuards.checkWayBack(change, cluster, intended.going(), found);
      if (change.isReliedOn()) {
        NodeGuards.checkReady(cluster, cured, found);
        if (run.unread().isPresent()) {
          boolean isAllRead = run.unread().get().isEmpty();
          NodeGuards.checkAllInPlay(cluster, observed.nodes().keySet(), cured, isAllRead, found);
        }
        Obstacles ofServices = new Obstacles();
        ServiceGuards.check(change, cluster, run.patience(), ofServices);
        if (run.isOfWholeSwarm()) {
          // This change may be merged with others, and the planner then warns once for all of them.
          ofServices.dropWarnings();
        }
        found.addAll("", ofServices);
      }
    }
  }

  boolean replaces() {
    NetworkTransition transition = change.first().transition();
    return transition.removes() || (present.isEmpty() && transition.to().isPresent());
  }

  /** Whether a healthy node has yet to join the mesh. A broken one needs a rebuild instead. */
  boolean lacksMesh() {
    Optional<String> id = present.map(Network::id);
    return id.isPresent()
        && observed.cluster().stream()
            .flatMap(cluster -> cluster.verdicts(observed.nodes()).stream())
            .anyMatch(
                verdict ->
                    verdict.node().isReady()
                        && verdict.fault().isPresent()
                        && Optional.ofNullable(observed.nodes().get(verdict.node().id()))
                            .map(node -> new Diagnosis(node, id).faults().isEmpty())
                            .orElse(true));
  }
}

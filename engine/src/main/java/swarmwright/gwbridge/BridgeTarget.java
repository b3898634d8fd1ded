package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmState;
import swarmwright.network.DesiredSettings;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/**
 * Works out what a rebuild must change on the node itself: the bridge, daemon.json, and the
 * standalone containers to restart.
 *
 * @param swarmIsMidway whether the swarm has unfinished work, which runs before this rebuild
 */
record BridgeTarget(BridgeIntent intent, boolean swarmIsMidway, Obstacles obstacles) {
  /** Returns empty if the node needs no rebuild. */
  Optional<Rebuild> fresh() {
    Diagnosis diagnosis = intent.diagnosis();
    NodeState node = intent.node();
    NetworkSpec wanted = withDefaults(intent.desired().target(diagnosis.bridge(), obstacles));
    checkRemovedOptions(wanted);
    boolean isMet = intent.desired().isMetBy(diagnosis.bridge());
    Set<Diagnosis.Reason> reasons = diagnosis.reasons(wanted, isMet, intent.rules().force());
    Optional<DaemonEdit> edit = PoolEdit.addTo(DaemonGuards.edit(intent), intent, Optional.empty());
    if (reasons.isEmpty() && edit.isEmpty()) {
      return Optional.empty();
    }
    // If the only reasons are faults, a restart or a rejoin repairs them and the bridge can stay.
    boolean replaces = !diagnosis.faults().containsAll(reasons);
    Optional<NetworkSpec> old = diagnosis.bridge().map(NetworkSpec::definition);
    String oldId = replaces ? node.gwbridge().map(NetworkCopy::id).orElse("") : "";
    boolean creates = replaces || (old.isEmpty() && !reasons.isEmpty());
    NetworkTransition transition =
        new NetworkTransition(oldId, old, creates ? Optional.of(wanted) : old);
    Rebuild.Method method = intent.rules().method();
    edit = DaemonGuards.following(edit, intent, transition, Optional.empty());
    Optional<Rebuild.Bridge> bridge =
        Optional.of(nodeWork(isInUse() || edit.isPresent(), transition, method).with(edit));
    return Optional.of(
        new Rebuild(method, List.of(node.id()), node.hostname(), Optional.empty(), bridge));
  }

  /** Continues an unfinished rebuild towards what is desired now. */
  Rebuild resumed(Rebuild begun) {
    Optional<NetworkCopy> present = intent.node().gwbridge();
    // The node's journal may be on another machine. The node must still not stay drained.
    Rebuild.Bridge bridge = begun.bridge().orElseGet(() -> keepingBridge(begun.method()));
    Optional<NetworkSpec> target = intent.desired().aimOf(bridge.transition(), obstacles);
    if (target.isEmpty() || !target.equals(bridge.transition().from())) {
      target = Optional.of(withDefaults(target));
    }
    NetworkTransition transition = bridge.transition().aimedAt(target, present);
    Optional<DaemonEdit> edit = DaemonGuards.resumed(bridge.daemon(), intent);
    edit = PoolEdit.addTo(edit, intent, bridge.daemon().flatMap(DaemonEdit::swarmPool));
    edit = DaemonGuards.following(edit, intent, transition, Optional.of(bridge));
    if (!bridge.disruptive() && (edit.isPresent() || (isInUse() && !transition.isMetBy(present)))) {
      bridge = nodeWork(true, transition, begun.method());
    }
    bridge = bridge.with(transition, bridge.containers()).with(edit);
    Map<String, String> containers = new TreeMap<>(bridge.containers());
    if (intent.rules().restartsContainers() && bridge.disrupts(intent.diagnosis())) {
      containers.putAll(BridgeGuards.inTheWay(intent.survey().containers(), begun.method()));
      bridge = bridge.withPolicies(policies(begun.method()));
    }
    return begun
        .with(begun.drain(), Optional.of(bridge.with(transition, containers)))
        .seenAs(intent.node().id());
  }

  /** A rebuild that changes nothing, and so only removes the journal of {@code undone}. */
  Rebuild unchanged(Rebuild undone) {
    Optional<NetworkSpec> bridge = intent.diagnosis().bridge();
    NetworkTransition none = new NetworkTransition("", bridge, bridge);
    return undone.with(Optional.empty(), Optional.of(nodeWork(false, none, undone.method())));
  }

  private Rebuild.Bridge keepingBridge(Rebuild.Method method) {
    Optional<NetworkSpec> present = intent.diagnosis().bridge().map(NetworkSpec::definition);
    Optional<NetworkSpec> target = Optional.of(present.orElse(Diagnosis.DEFAULT));
    return nodeWork(true, new NetworkTransition("", present, target), method);
  }

  private void checkRemovedOptions(NetworkSpec wanted) {
    Optional<NetworkSpec> bridge = intent.diagnosis().bridge();
    if (intent.desired() instanceof DesiredSettings desired && bridge.isPresent()) {
      for (String key : desired.options().remove()) {
        obstacles.addIf(
            Diagnosis.DEFAULT.options().containsKey(key)
                && !desired.options().set().containsKey(key)
                && Objects.equals(bridge.get().options().get(key), wanted.options().get(key)),
            INVALID_SETTING,
            "The bridge always has the option " + key + ". Take it out of remove_driver_options");
      }
    }
  }

  /**
   * The swarm's unfinished work may attach the ingress network or tasks before this rebuild runs.
   */
  private boolean isInUse() {
    return !intent.diagnosis().faults().isEmpty()
        || !intent.diagnosis().endpoints().isEmpty()
        || (swarmIsMidway && intent.node().state() == SwarmState.ACTIVE);
  }

  private NetworkSpec withDefaults(Optional<NetworkSpec> wanted) {
    obstacles.addIf(
        wanted.isEmpty(),
        INVALID_SETTING,
        Network.GWBRIDGE + " is not removed while a swarm needs it");
    return Diagnosis.withDockersOwn(wanted.orElse(Diagnosis.DEFAULT));
  }

  private Rebuild.Bridge nodeWork(
      boolean disruptive, NetworkTransition transition, Rebuild.Method method) {
    Map<String, String> managers = new TreeMap<>(intent.survey().info().managers());
    managers.remove(intent.node().id());
    return new Rebuild.Bridge(
            disruptive,
            transition,
            disruptive && intent.rules().restartsContainers()
                ? BridgeGuards.inTheWay(intent.survey().containers(), method)
                : Map.of(),
            disruptive && method == Rebuild.Method.REJOIN
                ? BridgeGuards.joinAddresses(intent)
                : new Swarm.Addresses("", "", ""),
            List.copyOf(managers.values()),
            Optional.empty(),
            Optional.empty())
        .withPolicies(disruptive ? policies(method) : Map.of());
  }

  private Map<String, String> policies(Rebuild.Method method) {
    return method == Rebuild.Method.RESTART ? intent.survey().restartPolicies() : Map.of();
  }
}

package swarmwright.gwbridge;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.node.LocalNetwork;
import swarmwright.node.NodeCode;
import swarmwright.node.Wish;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Run;
import swarmwright.protocol.Failure;

/**
 * Decides what a request means to do on the node, and what stands in its way there. Nothing here
 * writes.
 */
record Proposal(Run run, Diagnosis diagnosis, Optional<Docker> manager, Obstacles obstacles) {
  /** Empty if the node is healthy and as wished. */
  Optional<NodeWork> fresh(Wish wish, boolean force, Method method) {
    NetworkSpec wanted = resolve(wish, diagnosis.bridge(), obstacles);
    Set<Diagnosis.Reason> reasons = diagnosis.reasons(wanted, force);
    report(run, reasons);
    if (reasons.isEmpty()) {
      return Optional.empty();
    }
    boolean swaps = !diagnosis.faults().containsAll(reasons);
    NetworkSpec to =
        swaps || diagnosis.bridge().isEmpty() ? Diagnosis.withDockersOwn(wanted) : wanted;
    boolean disruptive = !diagnosis.faults().isEmpty() || !diagnosis.endpoints().isEmpty();
    Info info = run.docker().info();
    NodeGuards guards = new NodeGuards(run, diagnosis, obstacles);
    guards.checkTarget(to, diagnosis.bridge(), manager);
    if (disruptive) {
      guards.checkMethod(method, info);
    }
    Map<String, String> managers = new TreeMap<>(info.managers());
    managers.remove(info.nodeId());
    return Optional.of(
        new NodeWork(
            method,
            disruptive,
            info.nodeId(),
            info.hostname(),
            swaps ? diagnosis.node().gwbridge().map(LocalNetwork::id).orElse("") : "",
            diagnosis.bridge().orElse(null),
            to,
            disruptive ? guards.containersInTheWay(method) : Map.of(),
            disruptive && method == Method.REJOIN
                ? JoinAddresses.of(run, info)
                : new Swarm.Addresses("", "", ""),
            List.copyOf(managers.values())));
  }

  /** The unfinished work, aimed at what this request wants. */
  NodeWork resumed(NodeWork unfinished, Wish wish) {
    report(run, Set.of(Diagnosis.Reason.UNFINISHED));
    if (resolve(wish, Optional.of(unfinished.to()), obstacles).equals(unfinished.to())) {
      return unfinished;
    }
    NetworkSpec wanted = resolve(wish, unfinished.origin(), new Obstacles());
    if (wanted.equals(unfinished.from())) {
      return unfinished.aimedAt(wanted);
    }
    new NodeGuards(run, diagnosis, obstacles).checkTarget(wanted, unfinished.origin(), manager);
    return unfinished.aimedAt(Diagnosis.withDockersOwn(wanted));
  }

  private static NetworkSpec resolve(
      Wish wish, Optional<NetworkSpec> current, Obstacles obstacles) {
    return wish.resolve(current, obstacles)
        .orElseThrow(
            () ->
                new Failure(
                    NodeCode.INVALID_SETTING,
                    Network.GWBRIDGE
                        + " is not removed while a swarm needs it. Nothing was changed."));
  }

  static void report(Run run, Set<Diagnosis.Reason> reasons) {
    run.result()
        .put(
            "reasons",
            reasons.stream().map(reason -> reason.name().toLowerCase(Locale.ROOT)).toList());
  }
}

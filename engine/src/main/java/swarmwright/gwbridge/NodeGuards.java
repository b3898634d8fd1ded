package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.Container;
import swarmwright.docker.Containers;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.node.AddressGuard;
import swarmwright.node.LocalNetwork;
import swarmwright.node.NodeCode;
import swarmwright.node.NodeReport;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Run;
import swarmwright.plan.Words;

/** The obstacles that can be seen from the node itself. */
record NodeGuards(Run run, Diagnosis diagnosis, Obstacles obstacles) {
  /** Network, broadcast and gateway. */
  private static final int FIXED_ADDRESSES = 3;

  void checkTarget(NetworkSpec wanted, Optional<NetworkSpec> present, Optional<Docker> manager) {
    AddressGuard.checkSettings(wanted, obstacles);
    List<Claim> inUse =
        new ArrayList<>(
            diagnosis.node().claims(network -> network.spec().name().equals(Network.GWBRIDGE)));
    manager.ifPresent(docker -> inUse.addAll(NodeReport.overlayClaims(docker.networks().list())));
    Subnet.around(diagnosis.node().address())
        .ifPresent(own -> inUse.add(new Claim(own, "this node's swarm address")));
    AddressGuard.checkOverlap(
        wanted,
        present,
        inUse,
        AddressGuard.reserved(run.args(), obstacles),
        obstacles,
        run.result()::warn);
    long containers =
        diagnosis.endpoints().stream().filter(endpoint -> !endpoint.isIngressSandbox()).count();
    long needed = FIXED_ADDRESSES + 1 + containers + Math.max(1, containers);
    AddressGuard.checkRoom(
        wanted,
        needed,
        FIXED_ADDRESSES
            + " fixed + 1 for the ingress sandbox + "
            + containers
            + " for containers + "
            + Math.max(1, containers)
            + " spare for updates = "
            + needed,
        obstacles);
  }

  void checkMethod(Method method, Info info) {
    if (!info.isActive()) {
      obstacles.add(
          NodeCode.NODE_NOT_READY,
          "Its swarm state is \"" + info.state() + "\", and the bridge is in use. " + info.error());
    } else if (method == Method.RESTART) {
      new Daemon(run).checkCommand(obstacles);
      checkAutolock(info);
    } else if (diagnosis.faults().contains(Diagnosis.Reason.GHOST)) {
      obstacles.add(
          NodeCode.GHOST_INGRESS,
          "A deleted ingress network lives on in its daemon, and would outlive a rejoin. Use"
              + " strategy: restart");
    }
  }

  private void checkAutolock(Info info) {
    Swarm swarm = run.docker().swarm();
    if (info.isManager() && swarm.isAutolocked()) {
      Optional<String> key = run.args().find(GwbridgeOptions.UNLOCK_KEY);
      if (key.filter(swarm::isUnlockKey).isEmpty()) {
        obstacles.add(
            GwbridgeCode.AUTOLOCKED,
            "The swarm is autolocked, so this manager would stay locked after a restart. "
                + (key.isEmpty() ? "Set unlock_key" : "The unlock_key given is not the swarm's"));
      }
    }
  }

  /** The standalone containers that a restart would stop, or a rejoin cut off, by ID. */
  Map<String, String> containersInTheWay(Method method) {
    Containers api = run.docker().containers();
    Set<String> overlays =
        diagnosis.node().networks().stream()
            .filter(network -> network.spec().isSwarmScoped())
            .map(LocalNetwork::id)
            .collect(Collectors.toSet());
    Map<String, String> found = new TreeMap<>();
    for (Container container : api.list()) {
      boolean cutOff =
          !Collections.disjoint(container.networks().values(), overlays)
              || diagnosis.endpoints().stream()
                  .anyMatch(endpoint -> endpoint.key().equals(container.id()));
      if (container.isUp() && !container.isTask() && (method == Method.RESTART || cutOff)) {
        found.put(container.id(), container.name());
        if (api.isRemovedWhenStopped(container.id())) {
          obstacles.add(
              GwbridgeCode.STANDALONE_CONTAINERS,
              "The container "
                  + container.name()
                  + " was started with --rm, and could not be brought back. Stop it first");
        }
      }
    }
    if (!found.isEmpty() && !run.args().get(GwbridgeOptions.RESTART_CONTAINERS)) {
      obstacles.add(
          GwbridgeCode.STANDALONE_CONTAINERS,
          "It would interrupt the standalone "
              + Words.named("container", found.values().stream().sorted().toList())
              + ". Set restart_containers: true to have them stopped and started again");
    }
    return found;
  }
}

package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.NOT_AS_REQUESTED;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import swarmwright.docker.AddressPool;
import swarmwright.docker.DockerException;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Networks;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.SwarmState;
import swarmwright.nodes.NodeRecords;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/** Replaces and verifies the bridge, and restores the record of a node that has rejoined. */
record BridgeSwap(StepContext context) {
  private NetworkTransition transition() {
    return context.change().replaces().orElseThrow();
  }

  void replace() {
    new StandaloneContainers(context).switchPoliciesOff();
    Set<String> createdIds = new HashSet<>();
    context.until("the bridge to be rebuilt", () -> tryReplace(createdIds));
  }

  private List<String> tryReplace(Set<String> createdIds) {
    Networks networks = context.node().networks();
    Optional<NetworkCopy> bridge = context.observer().own().gwbridge();
    if (transition().isMetBy(bridge)) {
      return List.of();
    }
    if (bridge.isPresent()) {
      NetworkCopy old = bridge.get();
      if (createdIds.contains(old.id())) {
        throw new Failure(
            NOT_AS_REQUESTED, "Docker made the bridge with other settings than those asked for");
      }
      List<String> endpoints = old.endpoints().stream().map(Endpoint::key).toList();
      List<String> attached =
          context.node().containers().list().stream()
              .filter(container -> container.isUp() && endpoints.contains(container.id()))
              .map(container -> "container " + container.name() + " is attached")
              .toList();
      if (!attached.isEmpty()) {
        return attached;
      }
      old.endpoints().forEach(endpoint -> networks.forceDisconnect(old.id(), endpoint.name()));
      networks.remove(old.id());
    }
    try {
      transition().to().map(networks::create).ifPresent(createdIds::add);
    } catch (DockerException e) {
      // A container that starts now makes Docker create a default bridge. The next try removes it.
      if (!e.isConflict()) {
        throw e;
      }
    }
    return List.of("the new bridge has yet to be checked");
  }

  private void verifyDaemon(DaemonEdit edit, NodeState node) {
    edit.swarmPool().ifPresent(pool -> pool.verify(context));
    List<AddressPool> pools =
        context.read("the daemon's settings", context.node()::info).addressPools();
    boolean changesPools = !edit.after().addressPools().equals(edit.before().addressPools());
    if (!edit.isLoadedBy(node) || (changesPools && !pools.equals(edit.after().addressPools()))) {
      throw new Failure(
          NOT_AS_REQUESTED,
          "The daemon of "
              + node.hostname()
              + " runs without the change of "
              + edit.describe()
              + ". Check that it reads "
              + DaemonOptions.daemonFile(context).path()
              + ", and that restart_command restarts it");
    }
  }

  void verify() {
    Rebuild rebuild = context.change(Rebuild.class);
    // The node may need one of these containers, such as a VPN client, to reach its managers.
    new StandaloneContainers(context).startWithDaemon();
    if (new DaemonRestart(context).hasGivenUpMesh()) {
      return;
    }
    context.until(rebuild.hostname() + " to serve the routing mesh", () -> faults(rebuild));
    NodeState node = context.read("the node's state", context.observer()::own);
    rebuild.daemon().ifPresent(edit -> verifyDaemon(edit, node));
    context.notes().nodes().remove(rebuild.firstId());
    context.notes().verified(MeshEvidence.ofBridge(node, context.ingressId()));
    context.amend(rebuild.seenAs(node.id()));
  }

  private List<String> faults(Rebuild rebuild) {
    NodeState node = context.observer().own();
    if (rebuild.isDisruptive() && node.state() != SwarmState.ACTIVE) {
      return List.of("its swarm state is \"" + node.state() + "\"");
    }
    if (!transition().isMetBy(node.gwbridge())) {
      return List.of("its bridge is not the one asked for");
    }
    Optional<String> fault = node.meshFault(context.ingressId());
    return rebuild.isDisruptive() ? fault.stream().toList() : List.of();
  }

  /** Copies the name, role and current labels of the old node record to the new one. */
  void adopt() {
    Rebuild rebuild = context.change(Rebuild.class);
    String goal = rebuild.hostname() + " to have its role and labels";
    context.persist(goal, () -> copySpec(rebuild));
    rebuild.ids().stream()
        .filter(id -> !id.equals(rebuild.currentId()))
        .forEach(id -> new NodeRecords(context).remove(id, true));
  }

  private void copySpec(Rebuild rebuild) {
    NodeSpec saved = rebuild.drain().orElseThrow().spec();
    Optional<Node> old = context.manager().nodes().find(rebuild.firstId());
    UnaryOperator<NodeSpec> restore =
        spec -> {
          Map<String, String> labels = spec.labels().isEmpty() ? saved.labels() : spec.labels();
          labels = old.map(node -> node.spec().labels()).orElse(labels);
          return new NodeSpec(saved.name(), saved.role(), spec.availability(), labels);
        };
    context.manager().nodes().edit(rebuild.currentId(), restore);
  }
}

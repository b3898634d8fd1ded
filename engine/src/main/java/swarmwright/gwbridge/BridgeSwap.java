package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.NOT_AS_REQUESTED;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.AddressPool;
import swarmwright.docker.DockerException;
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

/** The steps of a rebuild on the node itself. */
record BridgeSwap(StepContext context) {
  private NetworkTransition aim() {
    return context.change().replaces().orElseThrow();
  }

  void transition() {
    new StandaloneContainers(context).switchPoliciesOff();
    Networks networks = context.node().networks();
    Set<String> made = new HashSet<>();
    context
        .waiter()
        .until(
            "the bridge to be rebuilt",
            () -> {
              Optional<NetworkCopy> bridge = context.observer().own().gwbridge();
              if (aim().isMetBy(bridge)) {
                return List.of();
              }
              if (bridge.isPresent()) {
                NetworkCopy old = bridge.get();
                if (made.contains(old.id())) {
                  throw new Failure(
                      NOT_AS_REQUESTED,
                      "Docker made the bridge with other settings than those asked for");
                }
                List<String> attached =
                    context.node().containers().list().stream()
                        .filter(
                            container ->
                                container.isUp()
                                    && old.endpoints().stream()
                                        .anyMatch(
                                            endpoint -> endpoint.key().equals(container.id())))
                        .map(container -> "container " + container.name() + " is attached")
                        .toList();
                if (!attached.isEmpty()) {
                  return attached;
                }
                old.endpoints()
                    .forEach(endpoint -> networks.forceDisconnect(old.id(), endpoint.name()));
                networks.remove(old.id());
              }
              try {
                aim().to().map(networks::create).ifPresent(made::add);
              } catch (DockerException e) {
                // A container that starts in this gap makes Docker create a default bridge, which
                // goes next.
                if (!e.isConflict()) {
                  throw e;
                }
              }
              return List.of("the new bridge has yet to be checked");
            });
  }

  private void verifyDaemon(DaemonEdit edit, NodeState node) {
    List<AddressPool> pools =
        context.waiter().read("the daemon's settings", context.node()::info).addressPools();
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
    // The node may need one of them to reach its managers.
    new StandaloneContainers(context).startWithDaemon();
    if (new DaemonRestart(context).hasGivenUpMesh()) {
      return;
    }
    context
        .waiter()
        .until(
            rebuild.hostname() + " to serve the routing mesh",
            () -> {
              NodeState node = context.observer().own();
              if (rebuild.isDisruptive() && node.state() != SwarmState.ACTIVE) {
                return List.of("its swarm state is \"" + node.state() + "\"");
              }
              return aim().isMetBy(node.gwbridge())
                  ? node
                      .meshFault(context.ingressId())
                      .filter(unused -> rebuild.isDisruptive())
                      .stream()
                      .toList()
                  : List.of("its bridge is not the one asked for");
            });
    NodeState node = context.waiter().read("the node's state", context.observer()::own);
    rebuild.daemon().ifPresent(edit -> verifyDaemon(edit, node));
    context.notes().nodes().remove(rebuild.firstId());
    context.notes().verified(MeshEvidence.ofBridge(node, context.ingressId()));
    context.amend(rebuild.seenAs(node.id()));
  }

  /**
   * Gives the record that a rejoin made what the old one had, with any labels that were added
   * meanwhile.
   */
  void adopt() {
    Rebuild rebuild = context.change(Rebuild.class);
    NodeSpec was = rebuild.drain().orElseThrow().spec();
    context
        .waiter()
        .persist(
            rebuild.hostname() + " to have its role and labels",
            () -> {
              Optional<Node> old = context.manager().nodes().find(rebuild.firstId());
              context
                  .manager()
                  .nodes()
                  .edit(
                      rebuild.currentId(),
                      spec ->
                          new NodeSpec(
                              was.name(),
                              was.role(),
                              spec.availability(),
                              old.map(node -> node.spec().labels())
                                  .orElse(spec.labels().isEmpty() ? was.labels() : spec.labels())));
            });
    rebuild.ids().stream()
        .filter(id -> !id.equals(rebuild.currentId()))
        .forEach(id -> new NodeRecords(context).remove(id, true));
  }
}

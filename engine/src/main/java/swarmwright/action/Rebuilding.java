package swarmwright.action;

import static swarmwright.protocol.ErrorCode.NOT_AS_REQUESTED;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.NetworkCopy;
import swarmwright.cluster.NodeState;
import swarmwright.docker.AddressPool;
import swarmwright.docker.DockerException;
import swarmwright.docker.Networks;
import swarmwright.plan.DaemonEdit;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Swap;
import swarmwright.protocol.Failure;

/** The steps of a rebuild on the node itself. */
record Rebuilding(Site site) {
  private Swap aim() {
    return site.change().replaces().orElseThrow();
  }

  void swap() {
    new StandaloneContainers(site).switchPoliciesOff();
    Networks networks = site.node().networks();
    Set<String> made = new HashSet<>();
    site.waiter()
        .until(
            "the bridge to be rebuilt",
            () -> {
              Optional<NetworkCopy> bridge = site.observer().own().gwbridge();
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
                    site.node().containers().list().stream()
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
        site.waiter().read("the daemon's settings", site.node()::info).addressPools();
    boolean changesPools = !edit.after().addressPools().equals(edit.before().addressPools());
    if (!edit.isLoadedBy(node) || (changesPools && !pools.equals(edit.after().addressPools()))) {
      throw new Failure(
          NOT_AS_REQUESTED,
          "The daemon of "
              + node.hostname()
              + " runs without the change of "
              + edit.describe()
              + ". Check that it reads "
              + site.access().daemonFile().path()
              + ", and that restart_command restarts it");
    }
  }

  void verify() {
    Rebuild rebuild = site.rebuild();
    // The node may need one of them to reach its managers.
    new StandaloneContainers(site).startWithDaemon();
    if (new Restarting(site).hasGivenUpMesh()) {
      return;
    }
    site.waiter()
        .until(
            rebuild.hostname() + " to serve the routing mesh",
            () -> {
              NodeState node = site.observer().own();
              if (rebuild.isDisruptive() && !node.state().equals("active")) {
                return List.of("its swarm state is \"" + node.state() + "\"");
              }
              return aim().isMetBy(node.gwbridge())
                  ? node
                      .meshFault(site.ingressId())
                      .filter(unused -> rebuild.isDisruptive())
                      .stream()
                      .toList()
                  : List.of("its bridge is not the one asked for");
            });
    NodeState node = site.waiter().read("the node's state", site.observer()::own);
    rebuild.daemon().ifPresent(edit -> verifyDaemon(edit, node));
    site.notes().nodes().remove(rebuild.firstId());
    site.notes().verified(MeshEvidence.ofBridge(node, site.ingressId()));
    site.amend(rebuild.seenAs(node.id()));
  }
}

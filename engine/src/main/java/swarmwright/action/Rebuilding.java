package swarmwright.action;

import static swarmwright.protocol.ErrorCode.NOT_AS_REQUESTED;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.NetworkCopy;
import swarmwright.cluster.NodeState;
import swarmwright.docker.Container;
import swarmwright.docker.Containers;
import swarmwright.docker.DockerException;
import swarmwright.docker.Networks;
import swarmwright.host.Command;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Swap;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Spelling;

/** The steps of a rebuild on the node itself. */
record Rebuilding(Site site) {
  private Swap aim() {
    return site.change().replaces().orElseThrow();
  }

  void setRunning(Set<String> ids, boolean isUp) {
    Containers containers = site.node().containers();
    site.waiter()
        .until(
            "the containers to " + (isUp ? "start" : "stop"),
            () -> {
              List<String> outstanding = new ArrayList<>();
              for (Container container :
                  containers.list().stream()
                      .filter(each -> ids.contains(each.id()) && each.isUp() != isUp)
                      .toList()) {
                try {
                  if (isUp) {
                    containers.start(container.id());
                  } else {
                    containers.stop(container.id());
                  }
                } catch (DockerException e) {
                  outstanding.add("container " + container.name() + ": " + e.getMessage());
                }
              }
              return outstanding;
            });
  }

  void swap() {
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

  void restart() {
    Command command = new Command(site.access().restartCommand());
    (command.isExecutable() ? command.run(site.waiter().patience()) : Optional.of("cannot run"))
        .ifPresent(
            problem -> {
              throw new Failure(
                  RESTART_FAILED, "The restart_command " + Spelling.quote(command) + " " + problem);
            });
    List<String> silence =
        site.waiter()
            .tryUntil(
                "the daemon to answer",
                () -> {
                  if (site.node().info().state().equals("locked")) {
                    site.node()
                        .swarm()
                        .unlock(
                            site.access()
                                .unlockKey()
                                .orElseThrow(
                                    () ->
                                        new Failure(
                                            RESTART_FAILED,
                                            "The daemon is locked. Set unlock_key")));
                  }
                  return List.of();
                });
    if (!silence.isEmpty()) {
      throw new Failure(
          RESTART_FAILED, "The daemon did not come back after its restart. " + silence.get(0));
    }
  }

  void verify() {
    Rebuild rebuild = site.rebuild();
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
    site.notes().nodes().remove(rebuild.firstId());
    site.notes().verified(MeshEvidence.ofBridge(node, site.ingressId()));
    site.amend(rebuild.seenAs(node.id()));
  }
}

package swarmwright.gwbridge;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Info;
import swarmwright.docker.StoredJoin;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmStateFile;
import swarmwright.observe.Observer;
import swarmwright.observe.ServerSurveyor;
import swarmwright.platform.Command;
import swarmwright.platform.RestartCommand;
import swarmwright.protocol.Suggestions;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/** Finds out on a node whether its daemon could be restarted, and what that would stop. */
public final class BridgeSurveyor {
  public static final List<String> SYSTEMD = List.of("systemctl", "restart", "docker");

  private BridgeSurveyor() {}

  public static BridgeSurvey survey(
      Observer observer, NodeState node, List<String> restartCommand, Optional<String> unlockKey) {
    Docker docker = observer.daemons().node();
    Info info = docker.info();
    List<ContainerDetail> standalone =
        ServerSurveyor.standalone(docker, Optional.empty(), Set.of());
    return new BridgeSurvey(
        node,
        info,
        running(standalone, node),
        whyNotRun(restartCommand, docker.connection().host(), observer.waiter().patience())
            .map(
                why ->
                    "The restart_command "
                        + Suggestions.quote(new Command(restartCommand))
                        + " cannot run: "
                        + why),
        info.isWorkingManager()
            ? observer
                .waiter()
                .read("the swarm's settings", () -> whyLocked(docker.swarm(), unlockKey))
            : Optional.empty(),
        docker.connection().isLocal() ? StoredJoin.read(Path.of(info.rootDir())) : Optional.empty(),
        standalone.stream()
            .filter(ContainerDetail::ignoresAStop)
            .collect(Collectors.toMap(ContainerDetail::id, ContainerDetail::restartPolicy)),
        SwarmStateFile.poolsOf(info),
        info.isWorkingManager()
            ? observer.waiter().read("the swarm's pool", docker.swarm()::movedPool)
            : Optional.empty());
  }

  public static List<BridgeSurvey.Standalone> containers(Docker docker, NodeState node) {
    return running(ServerSurveyor.standalone(docker, Optional.empty(), Set.of()), node);
  }

  private static List<BridgeSurvey.Standalone> running(List<ContainerDetail> all, NodeState node) {
    Set<String> overlays =
        node.networks().stream()
            .filter(network -> network.spec().isSwarmScoped())
            .map(NetworkCopy::id)
            .collect(Collectors.toSet());
    Set<String> onBridge =
        node.gwbridge().stream()
            .flatMap(bridge -> bridge.endpoints().stream())
            .map(Endpoint::key)
            .collect(Collectors.toSet());
    return all.stream()
        .filter(ContainerDetail::isUp)
        .map(
            container ->
                new BridgeSurvey.Standalone(
                    container.id(),
                    container.name(),
                    container.networks().values().stream()
                        .map(ContainerDetail.Link::networkId)
                        .anyMatch(overlays::contains),
                    onBridge.contains(container.id()),
                    container.isOnHostNetwork(),
                    !container.namingNetworks().isEmpty(),
                    container.isRemovedWhenStopped()))
        .toList();
  }

  private static Optional<String> whyLocked(Swarm swarm, Optional<String> key) {
    return swarm.isAutolocked() && key.filter(swarm::isUnlockKey).isEmpty()
        ? Optional.of(key.isEmpty() ? "Set unlock_key" : "The unlock_key given is not the swarm's")
        : Optional.empty();
  }

  private static Optional<String> whyNotRun(List<String> argv, String host, Duration patience) {
    if (!new Command(argv).isExecutable()) {
      return Optional.of(
          argv.size() == 1 && argv.get(0).contains(" ")
              ? "it is one word. Give the program and each argument as items of a list"
              : "there is no such program, or it is not executable");
    }
    if (argv.equals(SYSTEMD) && !host.matches("(unix://)?(/var)?/run/docker\\.sock")) {
      return Optional.of(
          "it would restart this machine's own daemon, not the one at "
              + host
              + ". Set restart_command");
    }
    return RestartCommand.whyNot(argv, System.getProperty("user.name").equals("root"), patience);
  }
}

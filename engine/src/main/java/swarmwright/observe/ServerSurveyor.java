package swarmwright.observe;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.Containers;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.Docker;
import swarmwright.docker.Image;
import swarmwright.docker.ImageName;
import swarmwright.docker.Volumes;
import swarmwright.swarm.HostReport;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.ServerSurvey;
import swarmwright.swarm.SurveyedServer;

/** Reads one node's containers, images, volumes, firewall and sockets. */
public record ServerSurveyor(Observer observer) {
  /** From Docker 25, a connect ignores the MAC address that it is given. */
  private static final int API_THAT_DROPS_MAC = 44;

  /** Lists the standalone containers, except the temporary ones that Swarmwright starts. */
  public static List<ContainerDetail> standalone(
      Docker docker, Optional<Path> rootDir, Set<String> knownIds) {
    Containers containers = docker.containers();
    return containers.list().stream()
        .filter(each -> !each.isTask() && !each.labels().containsKey(Container.OWN_LABEL))
        .flatMap(each -> containers.detail(each.id(), rootDir, knownIds).stream())
        .sorted(Comparator.comparing(ContainerDetail::name))
        .toList();
  }

  /** {@code settings} are the addresses in its daemon.json, if those have been read already. */
  public ServerSurvey survey(NodeState node, Optional<DaemonAddresses> settings) {
    Docker docker = observer.daemons().node();

    Map<String, String> ids = new TreeMap<>();
    Map<String, List<String>> digests = new HashMap<>();
    for (Image image : docker.images().list()) {
      String id = ImageName.shortId(image.id());
      Stream.concat(Stream.of(id), image.tags().stream()).forEach(name -> ids.put(name, id));
      digests.put(image.id(), image.digests());
    }
    Map<String, Volumes.OfTask> volumes =
        new Volumes(docker, rootDir().isPresent()).ofRunningTasks();
    List<ServerSurvey.RunningTask> tasks =
        docker.containers().list().stream()
            .filter(each -> each.isTask() && each.isUp())
            .map(
                each ->
                    new ServerSurvey.RunningTask(
                        each.serviceId(),
                        ImageName.shortId(each.imageId()),
                        digests.getOrDefault(each.imageId(), List.of()),
                        volumes.getOrDefault(each.id(), Volumes.OfTask.NONE)))
            .distinct()
            .toList();
    return new ServerSurvey(
        node.hostname(),
        containers(node),
        tasks,
        ids,
        settings.orElseGet(
            () -> isHere() ? DaemonSurveyor.addressesHere(docker) : DaemonAddresses.NONE),
        docker.apiMinor() >= API_THAT_DROPS_MAC);
  }

  public List<ContainerDetail> containers(NodeState node) {
    return standalone(observer.daemons().node(), rootDir(), node.shortIds());
  }

  private boolean isHere() {
    Docker docker = observer.daemons().node();
    return observer.isAtHome()
        && docker.connection().isLocal()
        && new Machine(docker, docker.info()).isThisOne();
  }

  /** Where the daemon keeps its files, if this process can read them. */
  private Optional<Path> rootDir() {
    return isHere()
        ? Optional.of(Path.of(observer.daemons().node().info().rootDir())).filter(Files::isReadable)
        : Optional.empty();
  }

  /** Whether {@link #host} would need a container, which this run may not start. */
  public boolean isPostponed() {
    return !observer.daemons().mayStartContainers()
        && !observer.daemons().hostReader().isDirect(observer);
  }

  public SurveyedServer whole(NodeState node, Optional<DaemonAddresses> settings) {
    return new SurveyedServer(survey(node, settings), host(node), isPostponed());
  }

  public Optional<HostReport> host(NodeState node) {
    return isPostponed()
        ? Optional.empty()
        : HostReport.parse(observer.daemons().hostReader().read(observer), node);
  }
}

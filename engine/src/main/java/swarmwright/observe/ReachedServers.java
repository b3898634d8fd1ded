package swarmwright.observe;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Image;
import swarmwright.docker.ImageName;
import swarmwright.docker.RegistryAnswer;
import swarmwright.swarm.HostReport;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.ServerSurvey;
import swarmwright.swarm.Servers;
import swarmwright.swarm.SurveyedServer;

/** Answers from the surveys that nodes have sent, or else by asking their daemons directly. */
public final class ReachedServers implements Servers {
  private record Reached(ServerSurveyor surveyor, NodeState node) {}

  private final Observer observer;
  private final Map<String, SurveyedServer> given;
  private final Map<String, DaemonAddresses> settings;
  private final Map<String, Optional<HostReport>> hosts = new HashMap<>();
  private final Map<ImageName, Optional<Image>> images = new HashMap<>();
  private final Map<ImageName, RegistryAnswer> answers = new HashMap<>();
  private final Set<String> silentRegistries = new HashSet<>();
  private final Map<String, String> configs = new HashMap<>();
  private @Nullable Map<String, Reached> reached;
  private @Nullable Map<String, ServerSurvey> surveys;

  /**
   * Both maps are by node key. {@code settings} come from daemon.json files that were read already.
   */
  public ReachedServers(
      Observer observer, Map<String, SurveyedServer> given, Map<String, DaemonAddresses> settings) {
    this.observer = observer;
    this.given = given;
    this.settings = settings;
  }

  private Map<String, Reached> reached() {
    if (reached == null) {
      Map<String, Reached> found = new LinkedHashMap<>();
      Daemons daemons = observer.daemons();
      for (String host :
          Stream.concat(daemons.hosts().stream(), daemons.managerHost().stream()).toList()) {
        try {
          NodeState node = observer.at(host).own();
          found.putIfAbsent(node.key(), new Reached(new ServerSurveyor(observer.at(host)), node));
        } catch (DockerException e) {
          if (!e.isTransient()) {
            throw e;
          }
        }
      }
      reached = found;
    }
    return reached;
  }

  @Override
  public Map<String, ServerSurvey> surveys() {
    if (surveys == null) {
      Map<String, ServerSurvey> byKey = new LinkedHashMap<>();
      given.forEach((key, server) -> byKey.put(key, server.survey()));
      reached().forEach((key, server) -> byKey.computeIfAbsent(key, unused -> survey(server)));
      surveys = byKey;
    }
    return surveys;
  }

  @Override
  public Optional<HostReport> host(String nodeKey) {
    SurveyedServer server = given.get(nodeKey);
    if (server != null) {
      return server.host();
    }
    Optional<Reached> direct = Optional.ofNullable(reached().get(nodeKey));
    return hosts.computeIfAbsent(
        nodeKey, unused -> direct.flatMap(each -> each.surveyor().host(each.node())));
  }

  @Override
  public boolean isPostponed(String nodeKey) {
    SurveyedServer server = given.get(nodeKey);
    return server != null
        ? server.isPostponed()
        : Optional.ofNullable(reached().get(nodeKey))
            .filter(direct -> direct.surveyor().isPostponed())
            .isPresent();
  }

  @Override
  public Optional<Image> image(ImageName name) {
    return images.computeIfAbsent(name, this::findImage);
  }

  /** A registry that cannot be reached may take a long time to say so, and is asked only once. */
  @Override
  public RegistryAnswer registry(ImageName name) {
    RegistryAnswer answer =
        answers.computeIfAbsent(
            name,
            unused ->
                silentRegistries.contains(name.registry())
                    ? new RegistryAnswer(RegistryAnswer.Kind.SILENT, "")
                    : observer.daemons().manager().images().askRegistry(name.tag()));
    if (answer.kind() == RegistryAnswer.Kind.SILENT) {
      silentRegistries.add(name.registry());
    }
    return answer;
  }

  @Override
  public String config(String id) {
    return configs.computeIfAbsent(
        id,
        unused ->
            observer
                .waiter()
                .read("a config", () -> observer.daemons().manager().services().configText(id)));
  }

  private ServerSurvey survey(Reached server) {
    NodeState node = server.node();
    Optional<DaemonAddresses> known = Optional.ofNullable(settings.get(node.key()));
    return observer
        .waiter()
        .read("the containers of " + node.hostname(), () -> server.surveyor().survey(node, known));
  }

  private Optional<Image> findImage(ImageName name) {
    for (Reached server : reached().values()) {
      Docker docker = server.surveyor().observer().daemons().node();
      Optional<Image> image =
          observer.waiter().read("the image " + name, () -> docker.images().inspect(name.text()));
      if (image.isPresent()) {
        return image;
      }
    }
    return Optional.empty();
  }
}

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
import swarmwright.docker.DockerException;
import swarmwright.docker.Image;
import swarmwright.docker.ImageName;
import swarmwright.docker.RegistryAnswer;
import swarmwright.swarm.HostReport;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.ServerSurvey;
import swarmwright.swarm.Servers;
import swarmwright.swarm.SurveyedServer;

/** The nodes that have sent their surveys, and those whose daemons this process can ask. */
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

  /** Both maps go by the nodes' keys. {@code settings} are from files that were read already. */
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
      Map<String, ServerSurvey> all = new LinkedHashMap<>();
      given.forEach((key, server) -> all.put(key, server.survey()));
      reached()
          .forEach(
              (key, own) ->
                  all.computeIfAbsent(
                      key,
                      unused ->
                          observer
                              .waiter()
                              .read(
                                  "the containers of " + own.node().hostname(),
                                  () ->
                                      own.surveyor()
                                          .survey(
                                              own.node(),
                                              Optional.ofNullable(settings.get(key))))));
      surveys = all;
    }
    return surveys;
  }

  @Override
  public Optional<HostReport> host(String nodeKey) {
    SurveyedServer server = given.get(nodeKey);
    return server != null
        ? server.host()
        : hosts.computeIfAbsent(
            nodeKey,
            key ->
                Optional.ofNullable(reached().get(key))
                    .flatMap(own -> own.surveyor().host(own.node())));
  }

  @Override
  public boolean isPostponed(String nodeKey) {
    SurveyedServer server = given.get(nodeKey);
    return server != null
        ? server.isPostponed()
        : Optional.ofNullable(reached().get(nodeKey))
            .filter(own -> own.surveyor().isPostponed())
            .isPresent();
  }

  @Override
  public Optional<Image> image(ImageName name) {
    return images.computeIfAbsent(
        name,
        unused ->
            reached().values().stream()
                .map(own -> own.surveyor().observer().daemons().node())
                .flatMap(
                    docker ->
                        observer
                            .waiter()
                            .read("the image " + name, () -> docker.images().inspect(name.text()))
                            .stream())
                .findFirst());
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
}

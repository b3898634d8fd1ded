package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.json.Json;
import swarmwright.json.Word;

/**
 * What an inspect shows of a standalone container, fit to leave its node.
 *
 * @param restartPolicy as the CLI takes it, such as "on-failure:3"
 * @param networkMode what it was started on: a network's name or ID, "host" or "container:ID"
 * @param stopSeconds how long it may take to stop; negative for ever
 * @param networks by their names
 */
public record ContainerDetail(
    String id,
    String name,
    ContainerState state,
    String imageId,
    String restartPolicy,
    String networkMode,
    int stopSeconds,
    String startedAt,
    boolean isRemovedWhenStopped,
    Map<String, Link> networks,
    List<PublishedPort> ports,
    List<Mention> mentions) {
  private static final int USUAL_STOP_SECONDS = 10;

  /**
   * Its connection to one network.
   *
   * @param isFixed whether it asked for its addresses
   * @param chosenMac empty if Docker picked it
   */
  public record Link(String networkId, List<String> addresses, boolean isFixed, String chosenMac) {}

  /**
   * A port of the container, such as "80/tcp", on the node.
   *
   * @param address as it was asked for; empty for the default
   * @param number 0 while the container does not run
   * @param isPicked whether Docker picks the number whenever the container starts or is connected
   */
  public record PublishedPort(String port, String address, int number, boolean isPicked) {}

  /** {@code stored} is the daemon's own file of the container, or a missing node. */
  static ContainerDetail of(JsonNode raw, JsonNode stored, Set<String> knownIds) {
    JsonNode host = raw.path("HostConfig");
    String policy = Json.text(host, "/RestartPolicy/Name");
    int retries = host.at("/RestartPolicy/MaximumRetryCount").asInt();
    return new ContainerDetail(
        Json.text(raw, "/Id"),
        Json.text(raw, "/Name").replaceFirst("^/", ""),
        Word.of(Json.text(raw, "/State/Status"), ContainerState.CREATED),
        Json.text(raw, "/Image"),
        (policy.isEmpty() ? "no" : policy) + (retries == 0 ? "" : ":" + retries),
        Json.text(host, "/NetworkMode"),
        raw.at("/Config/StopTimeout").asInt(USUAL_STOP_SECONDS),
        Json.text(raw, "/State/StartedAt"),
        host.path("AutoRemove").asBoolean(),
        networks(raw, stored),
        ports(raw),
        texts(raw).mentions(knownIds));
  }

  private static Map<String, Link> networks(JsonNode raw, JsonNode stored) {
    Map<String, Link> links = new TreeMap<>();
    String firstMac = Json.text(raw, "/Config/MacAddress");
    raw.at("/NetworkSettings/Networks")
        .forEachEntry(
            (name, link) -> {
              boolean isFirst =
                  name.equals(Json.text(raw, "/HostConfig/NetworkMode"))
                      || firstMac.equals(Json.text(link, "/MacAddress"));
              JsonNode own = stored.at("/NetworkSettings/Networks").path(name);
              links.put(
                  name,
                  new Link(
                      Json.text(link, "/NetworkID"),
                      Stream.of("/IPAddress", "/GlobalIPv6Address")
                          .flatMap(key -> Subnet.address(Json.text(link, key)).stream())
                          .toList(),
                      !link.path("IPAMConfig").isEmpty()
                          && !own.path("IPAMOperational").asBoolean(),
                      own.path("DesiredMacAddress").asText(isFirst ? firstMac : "")));
            });
    return links;
  }

  private static List<PublishedPort> ports(JsonNode raw) {
    JsonNode asked = raw.at("/HostConfig/PortBindings");
    JsonNode bound = raw.at("/NetworkSettings/Ports");
    List<PublishedPort> ports = new ArrayList<>();
    asked.forEachEntry(
        (port, bindings) ->
            bindings.forEach(
                binding -> {
                  String number = Json.text(binding, "/HostPort");
                  boolean isPicked = !number.matches("[1-9]\\d*");
                  ports.add(
                      new PublishedPort(
                          port,
                          Json.text(binding, "/HostIp"),
                          bound.path(port).isEmpty()
                              ? 0
                              : isPicked
                                  ? bound.path(port).at("/0/HostPort").asInt()
                                  : Integer.parseInt(number),
                          isPicked));
                }));
    // Those of --publish-all.
    bound.forEachEntry(
        (port, bindings) -> {
          if (asked.path(port).isEmpty() && !bindings.isEmpty()) {
            ports.add(new PublishedPort(port, "", bindings.at("/0/HostPort").asInt(), true));
          }
        });
    return ports;
  }

  private static Texts texts(JsonNode raw) {
    JsonNode config = raw.path("Config");
    JsonNode host = raw.path("HostConfig");
    Texts texts =
        new Texts()
            .addEnvironment(config.path("Env"))
            .addEach("label/", config.path("Labels"))
            .add("command", config.path("Entrypoint"))
            .add("command", config.path("Cmd"))
            .add("healthcheck", config.at("/Healthcheck/Test"))
            .add("dns", host.path("Dns"))
            .addEach("log-opt/", host.at("/LogConfig/Config"))
            .add("mount", host.path("Mounts"));
    host.path("ExtraHosts")
        .forEach(entry -> texts.put("host", entry.asText().replaceFirst(":", " ")));
    return texts;
  }

  /** Running, paused or between restarts. */
  public boolean isUp() {
    return state.isUp();
  }

  public boolean isOnHostNetwork() {
    return networkMode.equals("host");
  }

  /**
   * Those on which others find it by its name. A daemon forgets such names as it leaves a swarm.
   */
  public List<String> namingNetworks() {
    return networks.keySet().stream()
        .filter(network -> !Set.of(Network.DOCKER0, "host", "none").contains(network))
        .toList();
  }

  public List<String> addresses() {
    return networks.values().stream().flatMap(link -> link.addresses().stream()).toList();
  }

  /** Whether a daemon that starts would start it, though it was stopped by hand. */
  public boolean ignoresAStop() {
    return restartPolicy.equals("always") || restartPolicy.startsWith("on-failure");
  }
}

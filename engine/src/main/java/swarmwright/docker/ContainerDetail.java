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
 * A standalone container's inspect data, without anything that could be a secret.
 *
 * @param restartPolicy as the CLI takes it, such as "on-failure:3"
 * @param networkMode what it was started on: a network's name or ID, "host" or "container:ID"
 * @param stopSeconds its stop timeout, which is negative if there is none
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
   * @param isFixed whether the user chose its IP addresses
   * @param chosenMac empty if Docker picked it
   */
  public record Link(String networkId, List<String> addresses, boolean isFixed, String chosenMac) {}

  /**
   * A port of the container, such as "80/tcp", on the node.
   *
   * @param address the host address that the user chose; empty for the default
   * @param number 0 while the container does not run
   * @param isPicked whether Docker picks the number whenever the container starts or is connected
   */
  public record PublishedPort(String port, String address, int number, boolean isPicked) {}

  /** {@code stored} is the container's config.v2.json, or a missing JSON node. */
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
    for (Map.Entry<String, JsonNode> entry : raw.at("/NetworkSettings/Networks").properties()) {
      String name = entry.getKey();
      JsonNode link = entry.getValue();
      JsonNode onDisk = stored.at("/NetworkSettings/Networks").path(name);
      boolean isFirst =
          name.equals(Json.text(raw, "/HostConfig/NetworkMode"))
              || firstMac.equals(Json.text(link, "/MacAddress"));
      List<String> addresses =
          Stream.of("/IPAddress", "/GlobalIPv6Address")
              .flatMap(key -> Subnet.address(Json.text(link, key)).stream())
              .toList();
      boolean isFixed =
          !link.path("IPAMConfig").isEmpty() && !onDisk.path("IPAMOperational").asBoolean();
      String mac = onDisk.path("DesiredMacAddress").asText(isFirst ? firstMac : "");
      links.put(name, new Link(Json.text(link, "/NetworkID"), addresses, isFixed, mac));
    }
    return links;
  }

  private static List<PublishedPort> ports(JsonNode raw) {
    JsonNode requested = raw.at("/HostConfig/PortBindings");
    JsonNode bound = raw.at("/NetworkSettings/Ports");
    List<PublishedPort> ports = new ArrayList<>();
    for (Map.Entry<String, JsonNode> entry : requested.properties()) {
      JsonNode actual = bound.path(entry.getKey());
      for (JsonNode binding : entry.getValue()) {
        String wanted = Json.text(binding, "/HostPort");
        boolean isPicked = !wanted.matches("[1-9]\\d*");
        int number =
            isPicked || actual.isEmpty()
                ? actual.at("/0/HostPort").asInt()
                : Integer.parseInt(wanted);
        ports.add(
            new PublishedPort(entry.getKey(), Json.text(binding, "/HostIp"), number, isPicked));
      }
    }
    // Ports published by --publish-all have no entry in PortBindings.
    bound.forEachEntry(
        (port, bindings) -> {
          if (requested.path(port).isEmpty() && !bindings.isEmpty()) {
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
   * Lists the networks on which Docker's DNS resolves the container's name. A daemon forgets these
   * names when it leaves a swarm.
   */
  public List<String> namingNetworks() {
    return networks.keySet().stream()
        .filter(network -> !Set.of(Network.DOCKER0, "host", "none").contains(network))
        .toList();
  }

  public List<String> addresses() {
    return networks.values().stream().flatMap(link -> link.addresses().stream()).toList();
  }

  /** Whether a daemon restart would start the container even after a manual stop. */
  public boolean ignoresAStop() {
    return restartPolicy.equals("always") || restartPolicy.startsWith("on-failure");
  }
}

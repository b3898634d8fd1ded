package swarmwright.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import swarmwright.json.Json;

/** Connects standalone containers to networks, and disconnects them. */
public final class Endpoints {
  /**
   * The endpoint settings that a user chose for a container, as Docker's JSON: fixed addresses,
   * aliases, links and options. Journals store it.
   */
  public record Choices(String json) {
    public static final Choices NONE = new Choices("{}");

    private static Choices of(JsonNode raw) {
      return new Choices(new String(Json.write(raw), UTF_8));
    }

    public List<String> fixedAddresses() {
      JsonNode raw = Json.read(json);
      return Stream.of("/IPAMConfig/IPv4Address", "/IPAMConfig/IPv6Address")
          .map(pointer -> Json.text(raw, pointer))
          .filter(address -> !address.isEmpty())
          .toList();
    }

    public Choices withFixedAddresses(UnaryOperator<String> change) {
      JsonNode raw = Json.read(json);
      for (String key : List.of("IPv4Address", "IPv6Address")) {
        if (raw.path("IPAMConfig") instanceof ObjectNode fixed && fixed.has(key)) {
          fixed.put(key, change.apply(fixed.path(key).asText()));
        }
      }
      return of(raw);
    }

    /** Not every driver can set a MAC address. */
    public Choices withoutMacAddress() {
      return without("MacAddress");
    }

    private Choices without(String key) {
      return of(((ObjectNode) Json.read(json)).without(key));
    }
  }

  private final Docker docker;
  private final Api api;

  public Endpoints(Docker docker) {
    this.docker = docker;
    this.api = docker.api().atDaemonVersion();
  }

  /** Empty if the container is not set to use the network, or is gone. */
  public Optional<Choices> find(String containerId, Network network) {
    return endpointsOf(containerId)
        .filter(
            entry -> refersTo(entry.getKey(), Json.text(entry.getValue(), "/NetworkID"), network))
        .findFirst()
        .map(entry -> choices((ObjectNode) entry.getValue()));
  }

  /** Returns the container's endpoint settings, by its key for each network. */
  public Map<String, Choices> all(String containerId) {
    Map<String, Choices> byNetwork = new TreeMap<>();
    for (Map.Entry<String, JsonNode> entry : endpointsOf(containerId).toList()) {
      Choices choices = choices((ObjectNode) entry.getValue());
      boolean isPicked =
          !choices.fixedAddresses().isEmpty()
              && docker.connection().isLocal()
              && StoredContainer.hasPickedAddress(
                  Path.of(docker.info().rootDir()), containerId, entry.getKey());
      byNetwork.put(entry.getKey(), isPicked ? choices.without("IPAMConfig") : choices);
    }
    return byNetwork;
  }

  private Stream<Map.Entry<String, JsonNode>> endpointsOf(String containerId) {
    return api.container(containerId).stream()
        .flatMap(raw -> raw.at("/NetworkSettings/Networks").propertyStream());
  }

  /** Whether one of a container's networks, under this key and with this ID, is {@code network}. */
  public static boolean refersTo(String key, String id, Network network) {
    return (id.isEmpty() || network.id().isEmpty())
        ? key.equals(network.name()) || key.equals(network.id())
        : id.equals(network.id());
  }

  private static Choices choices(ObjectNode endpoint) {
    Choices choices =
        Choices.of(
            endpoint.retain(
                "IPAMConfig", "Aliases", "Links", "DriverOpts", "GwPriority", "MacAddress"));
    // Before Docker 28 these are made from the IP address, which another container may get next.
    return Json.text(endpoint, "/MacAddress").startsWith("02:42:")
        ? choices.withoutMacAddress()
        : choices;
  }

  public void connect(String containerId, Network network, Choices choices) {
    api.post(
        path(network) + "/connect",
        Json.object()
            .put("Container", containerId)
            .set("EndpointConfig", Json.read(choices.json())));
  }

  public void disconnect(String containerId, Network network) {
    api.post(path(network) + "/disconnect", Json.object().put("Container", containerId));
  }

  private static String path(Network network) {
    return "/networks/" + Api.escape(network.id().isEmpty() ? network.name() : network.id());
  }
}

package swarmwright.docker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Connects standalone containers to networks, and disconnects them. */
public final class Memberships {
  /** What a user chose when connecting a container: fixed addresses, aliases, links and options. */
  public static final class Settings {
    private final ObjectNode raw;

    private Settings(ObjectNode raw) {
      this.raw = raw;
    }

    public static Settings none() {
      return new Settings(Json.object());
    }

    public List<String> fixedAddresses() {
      return Stream.of("/IPAMConfig/IPv4Address", "/IPAMConfig/IPv6Address")
          .map(pointer -> Json.text(raw, pointer))
          .filter(address -> !address.isEmpty())
          .toList();
    }

    /** Not every driver can set a MAC address. */
    public Settings withoutMacAddress() {
      return new Settings(raw.deepCopy().without("MacAddress"));
    }
  }

  private final Api api;

  public Memberships(Docker docker) {
    this.api = docker.api().atDaemonVersion();
  }

  /** Empty if the container is not set to use the network, or is gone. */
  public Optional<Settings> find(String containerId, Network network) {
    return api.find("/containers/" + Api.escape(containerId) + "/json").stream()
        .flatMap(container -> container.at("/NetworkSettings/Networks").propertyStream())
        .filter(
            entry -> refersTo(entry.getKey(), Json.text(entry.getValue(), "/NetworkID"), network))
        .findFirst()
        .map(entry -> settings((ObjectNode) entry.getValue()));
  }

  /** Whether one of a container's networks, under this key and with this ID, is {@code network}. */
  public static boolean refersTo(String key, String id, Network network) {
    return id.isEmpty()
        ? key.equals(network.name()) || key.equals(network.id())
        : id.equals(network.id());
  }

  private static Settings settings(ObjectNode endpoint) {
    Settings settings =
        new Settings(
            endpoint.retain(
                "IPAMConfig", "Aliases", "Links", "DriverOpts", "GwPriority", "MacAddress"));
    // Before Docker 28 these are made from the IP address, which another container may get next.
    return Json.text(endpoint, "/MacAddress").startsWith("02:42:")
        ? settings.withoutMacAddress()
        : settings;
  }

  public void connect(String containerId, Network network, Settings settings) {
    api.post(
        "/networks/" + Api.escape(network.id()) + "/connect",
        Json.object().put("Container", containerId).set("EndpointConfig", settings.raw));
  }

  public void disconnect(Container container, Network network) {
    api.post(
        "/networks/" + Api.escape(network.id()) + "/disconnect",
        Json.object().put("Container", container.id()));
  }
}

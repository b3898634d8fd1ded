package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import swarmwright.json.Json;

/** A network as one daemon shows it. Endpoints and peers are known only after an inspect. */
public final class Network {
  public static final String GWBRIDGE = "docker_gwbridge";

  /** The network of the interface docker0. A daemon recreates it, with a new ID, at each start. */
  public static final String DOCKER0 = "bridge";

  private final JsonNode raw;
  private final NetworkSpec spec;

  Network(JsonNode raw) {
    this.raw = raw;
    this.spec = NetworkSpec.of(raw);
  }

  /** A network that was not read from a daemon. With an empty ID, it is addressed by its name. */
  public Network(String id, NetworkSpec spec) {
    this.raw = Json.object().put("Id", id);
    this.spec = spec;
  }

  public String id() {
    return Json.text(raw, "/Id");
  }

  public String name() {
    return spec.name();
  }

  public NetworkSpec spec() {
    return spec;
  }

  public boolean isIngress() {
    return spec.ingress();
  }

  public boolean isSwarmScoped() {
    return spec.isSwarmScoped();
  }

  /** Docker keeps an overlay that the allocator rejected, and shows it without a driver. */
  public boolean isAllocated() {
    return !spec.driver().isEmpty();
  }

  public List<Endpoint> endpoints() {
    return raw.path("Containers")
        .propertyStream()
        .map(
            entry ->
                new Endpoint(
                    entry.getKey(),
                    Json.text(entry.getValue(), "/Name"),
                    Json.text(entry.getValue(), "/EndpointID"),
                    Json.text(entry.getValue(), "/IPv4Address"),
                    Json.text(entry.getValue(), "/IPv6Address")))
        .toList();
  }

  /** The addresses of the nodes that gossip about this network. */
  public List<String> peers() {
    return Json.each(raw.path("Peers"), peer -> Json.text(peer, "/IP"));
  }

  /** The daemon's JSON, unchanged, as maps and lists for a result. */
  public @Nullable Object document() {
    return Json.plain(raw);
  }

  JsonNode raw() {
    return raw;
  }
}

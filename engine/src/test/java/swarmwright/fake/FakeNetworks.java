package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import inet.ipaddr.IPAddressString;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.lab.TestJson;

/** The networks that one daemon holds: local ones, and its own copies of the swarm's. */
final class FakeNetworks {
  static final String GWBRIDGE = "docker_gwbridge";
  private static final Set<String> PREDEFINED = Set.of("bridge", "host", "none");
  private static final String DOCKERS_OWN =
      """
      {Name: 'docker_gwbridge', Options: {'com.docker.network.bridge.name': 'docker_gwbridge',
       'com.docker.network.bridge.enable_icc': 'false',
       'com.docker.network.bridge.enable_ip_masquerade': 'true'}}
      """;

  final Map<String, String> bridgeDefaults = new TreeMap<>();
  final FakeEndpoints endpoints = new FakeEndpoints();
  boolean wedged;
  private final FakeDaemon daemon;
  private final List<FakeNetwork> held = new ArrayList<>();

  FakeNetworks(FakeDaemon daemon) {
    this.daemon = daemon;
    create(Trees.object().put("Name", "bridge"));
    create(Trees.object().put("Name", "host").put("Driver", "host"));
    create(Trees.object().put("Name", "none").put("Driver", "null"));
  }

  /** A daemon makes its default bridge anew at each start. The interface keeps what is not set. */
  void remakeDocker0(JsonNode config) {
    FakeNetwork old = find("bridge").orElseThrow();
    ObjectNode spec = old.definition.deepCopy();
    if (config.has("bip")) {
      String bip = config.path("bip").asText();
      spec.withObjectProperty("IPAM")
          .putArray("Config")
          .addObject()
          .put("Subnet", new IPAddressString(bip).getAddress().toPrefixBlock().toString())
          .put("Gateway", bip.replaceFirst("/.*", ""));
    }
    spec.withObjectProperty("Options")
        .put("com.docker.network.driver.mtu", config.path("mtu").asText("1500"));
    held.remove(old);
    FakeNetwork next = create(spec);
    daemon.containers.all.stream()
        .filter(container -> container.networks.containsKey("bridge"))
        .forEach(container -> container.networks.get("bridge").put("NetworkID", next.id));
  }

  Optional<FakeNetwork> find(String idOrName) {
    return held.stream()
        .filter(network -> network.id.equals(idOrName) || network.name.equals(idOrName))
        .findFirst();
  }

  Optional<FakeNetwork> ingress() {
    return held.stream().filter(network -> network.is("Ingress")).findFirst();
  }

  void requireFreeName(String name) {
    if (find(name).isPresent()) {
      throw new Rejection(409, "network with name " + name + " already exists");
    }
  }

  FakeNetwork create(JsonNode posted) {
    requireFreeName(posted.path("Name").asText());
    ObjectNode spec = Trees.copy(posted);
    String ipv6 = "com.docker.network.enable_ipv6";
    if (spec.has("EnableIPv6")) {
      spec.withObjectProperty("Options").remove(ipv6);
    } else {
      spec.put("EnableIPv6", spec.path("Options").path(ipv6).asBoolean());
    }
    String source = spec.at("/ConfigFrom/Network").asText();
    if (!source.isEmpty()) {
      FakeNetwork config = find(source).orElseThrow(() -> Rejection.notFound("network", source));
      spec.setAll(config.definition.deepCopy().retain("IPAM", "Options"));
    }
    FakeNetwork network =
        new FakeNetwork(daemon.world.nextHexId(), spec, "local", daemon.world.time.now());
    if (!FakeDaemon.DRIVERS.contains(network.driver())) {
      throw Rejection.notFound("plugin", network.driver());
    }
    if (network.driver().equals("bridge")) {
      List<FakeNetwork> rivals =
          held.stream().filter(other -> other.driver().equals("bridge")).toList();
      if (rivals.stream().anyMatch(network::overlaps)) {
        throw new Rejection(
            403, "invalid pool request: Pool overlaps with other one on this address space");
      }
      JsonNode pool = daemon.config.at("/default-address-pools/0");
      network.complete(
          pool.path("base").asText("172.17-31.0.0/16"), pool.path("size").asInt(16), rivals);
      daemon
          .config
          .at("/default-network-opts/bridge")
          .forEachEntry((key, value) -> network.options().putIfAbsent(key, value));
      bridgeDefaults.forEach(
          (key, value) -> network.options().put(key, network.options().path(key).asText(value)));
    }
    held.add(network);
    return network;
  }

  void remove(FakeNetwork network) {
    if (PREDEFINED.contains(network.name)) {
      throw new Rejection(403, network.name + " is a pre-defined network and cannot be removed");
    }
    if (network.isSwarmScoped()) {
      throw new Rejection(500, "network " + network.name + " is the swarm's to remove");
    }
    if (!endpoints.on(network).isEmpty()) {
      throw new Rejection(
          403, "error while removing network: network " + network.name + " has active endpoints");
    }
    held.remove(network);
  }

  /** The gateway bridge, which Docker makes when something first needs it. */
  FakeNetwork gwbridge() {
    return find(GWBRIDGE).orElseGet(() -> create(TestJson.parse(DOCKERS_OWN)));
  }

  /** Sets up the ingress network and its sandbox, unless the daemon has one, be it a ghost. */
  void setUpIngress(FakeNetwork network) {
    if (!wedged && ingress().isEmpty()) {
      held.add(network);
      endpoints.add(network, sandbox(network), network.name + "-endpoint", network.nextAddress());
      FakeNetwork bridge = gwbridge();
      endpoints.add(bridge, sandbox(network), "gateway_ingress-sbox", bridge.nextAddress());
    }
  }

  /** An overlay is on a node for as long as a container there uses it. */
  void hold(FakeNetwork overlay) {
    if (overlay.is("Ingress")) {
      setUpIngress(overlay);
    } else if (!held.contains(overlay)) {
      held.add(overlay);
      endpoints.add(
          overlay, "lb-" + overlay.name, overlay.name + "-endpoint", overlay.nextAddress());
    }
  }

  void dropIdleOverlays() {
    held.stream()
        .filter(network -> network.isSwarmScoped() && !network.is("Ingress"))
        .toList()
        .forEach(this::tearDown);
  }

  /** A node tries this once for the ingress network, and keeps a ghost if a container is on it. */
  void tearDown(FakeNetwork network) {
    if (held.contains(network) && !endpoints.hasContainers(network)) {
      held.remove(network);
      endpoints.clear(network);
      endpoints.removeEverywhere(sandbox(network));
    }
  }

  /** As when the daemon stops. */
  void dropSwarmNetworks() {
    held.stream().filter(FakeNetwork::isSwarmScoped).toList().forEach(this::tearDown);
  }

  private static String sandbox(FakeNetwork network) {
    return network.name + "-sbox";
  }

  Stream<ObjectNode> list() {
    return held.stream()
        .map(network -> network.definition.deepCopy().set("Containers", Trees.object()));
  }

  ObjectNode inspect(FakeNetwork network) {
    ObjectNode shown = network.definition.deepCopy();
    shown.putObject("Containers").setAll(endpoints.on(network));
    if (network.isSwarmScoped()) {
      shown.set(
          "Peers",
          Trees.array(
              daemon.world.daemons.stream()
                  .filter(peer -> peer.networks.held.contains(network))
                  .filter(peer -> peer == daemon || daemon.isInGossip())
                  .map(peer -> Trees.object().put("IP", peer.address()))));
    }
    return shown;
  }
}

package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One daemon's containers, and how they come onto networks and off them. */
final class FakeContainers {
  final List<FakeContainer> all = new ArrayList<>();
  private final FakeDaemon daemon;

  FakeContainers(FakeDaemon daemon) {
    this.daemon = daemon;
  }

  Optional<FakeContainer> find(String idOrName) {
    return all.stream()
        .filter(container -> container.id.equals(idOrName) || container.name.equals(idOrName))
        .findFirst();
  }

  FakeContainer get(String idOrName) {
    return find(idOrName).orElseThrow(() -> Rejection.notFound("container", idOrName));
  }

  FakeContainer create(String name, JsonNode spec) {
    if (find(name).isPresent()) {
      throw new Rejection(409, "the container name " + name + " is in use");
    }
    FakeContainer container = new FakeContainer(daemon.world.nextHexId(), name, spec);
    String mode = spec.at("/HostConfig/NetworkMode").asText("bridge");
    note(container, reachable(mode), spec.at("/NetworkingConfig/EndpointsConfig").path(mode));
    all.add(container);
    return container;
  }

  /** Starts a task's container, at the addresses that the swarm gave the task. */
  FakeContainer run(FakeTask task) {
    FakeContainer container =
        new FakeContainer(
            daemon.world.nextHexId(),
            task.service.id + "." + (task.slot > 0 ? task.slot : task.node.id) + "." + task.id,
            task.template.spec().path("ContainerSpec"));
    container
        .labels
        .put(FakeContainer.TASK_LABEL, task.id)
        .put("com.docker.swarm.service.id", task.service.id)
        .put("com.docker.swarm.service.name", task.service.id);
    container.hostConfig.set(
        "Mounts",
        task.template.spec().at("/ContainerSpec").path("Mounts").isArray()
            ? task.template.spec().at("/ContainerSpec/Mounts")
            : null);
    container.imageId = daemon.images.idOf(container.image).orElse(FakeImages.PULLED);
    daemon
        .images
        .volumeOf(container.image)
        .ifPresent(
            path ->
                container
                    .mounts
                    .addObject()
                    .put("Type", "volume")
                    .put("Name", container.id)
                    .put("Driver", "local")
                    .put("Destination", path));
    for (JsonNode mount : container.hostConfig.path("Mounts")) {
      container
          .mounts
          .addObject()
          .put("Type", mount.path("Type").asText())
          .put("Name", mount.path("Source").asText(container.id))
          .put("Driver", mount.at("/VolumeOptions/DriverConfig/Name").asText("local"))
          .put("Destination", mount.path("Target").asText());
    }
    container.running = true;
    all.add(container);
    task.addresses.forEach(
        (network, address) -> {
          note(container, network, Trees.object());
          plug(container, network, address);
        });
    return container;
  }

  /** A volume with no name holds data, unless it is mounted at /empty. */
  JsonNode volumeSizes() {
    ObjectNode usage = Trees.object();
    all.forEach(
        container ->
            container.mounts.forEach(
                mount ->
                    usage
                        .withArrayProperty("Volumes")
                        .addObject()
                        .put("Name", mount.path("Name").asText())
                        .putObject("UsageData")
                        .put(
                            "Size",
                            mount.path("Destination").asText().equals("/empty") ? 0 : 4096)));
    return usage;
  }

  void start(FakeContainer container) {
    if (container.labels.has("swarmwright.detour")) {
      daemon.steering.run(container);
      return;
    }
    if (container.running) {
      return;
    }
    Map<FakeNetwork, String> addresses = new LinkedHashMap<>();
    for (ObjectNode settings : container.networks.values()) {
      String id = settings.path("NetworkID").asText();
      FakeNetwork network =
          lookUp(id)
              .orElseThrow(
                  () ->
                      new Rejection(
                          500,
                          "failed to set up container networking: network " + id + " not found"));
      addresses.put(network, admit(network, settings));
    }
    container.running = true;
    addresses.forEach((network, address) -> plug(container, network, address));
  }

  void stop(FakeContainer container) {
    container.running = false;
    container.networks.values().forEach(settings -> settings.put("IPAddress", ""));
    daemon.networks.endpoints.removeEverywhere(container.id);
    daemon.networks.dropIdleOverlays();
    if (container.isTask() || container.hostConfig.path("AutoRemove").asBoolean()) {
      all.remove(container);
    }
  }

  void connect(String networkId, JsonNode request) {
    FakeContainer container = get(request.path("Container").asText());
    FakeNetwork network = reachable(networkId);
    if (container.networks.containsKey("host") || container.networks.containsKey("none")) {
      throw new Rejection(400, "container cannot be connected to any other network");
    }
    if (container.running) {
      String first = container.hostConfig.path("NetworkMode").asText("bridge");
      if (!first.equals(network.name) && daemon.networks.find(first).isEmpty()) {
        throw new Rejection(500, "could not find a network matching network mode " + first);
      }
      if (container.networks.containsKey(network.name)) {
        throw new Rejection(
            403,
            "endpoint with name " + container.name + " already exists in network " + network.name);
      }
      String address = admit(network, request.path("EndpointConfig"));
      note(container, network, request.path("EndpointConfig"));
      plug(container, network, address);
    } else {
      note(container, network, request.path("EndpointConfig"));
    }
  }

  /** With force, a name that no container has is taken for an endpoint's. */
  void disconnect(String networkId, JsonNode request) {
    String name = request.path("Container").asText();
    FakeNetwork network = reachable(networkId);
    if (find(name).isEmpty() && request.path("Force").asBoolean()) {
      daemon.networks.endpoints.removeNamed(network, name);
      return;
    }
    FakeContainer container = get(name);
    if (!container.networks.containsKey(network.name)) {
      throw new Rejection(
          500, "container " + container.id + " is not connected to " + network.name);
    }
    unplug(container, network);
  }

  /** Leaving a swarm ends its tasks, and takes the other containers off its networks. */
  void leaveSwarm() {
    for (FakeContainer container : List.copyOf(all)) {
      if (container.isTask()) {
        stop(container);
      } else if (container.running) {
        overlaysOf(container).forEach(network -> unplug(container, network));
      }
    }
  }

  List<FakeNetwork> overlaysOf(FakeContainer container) {
    return container.networks.values().stream()
        .flatMap(settings -> daemon.networks.find(settings.path("NetworkID").asText()).stream())
        .filter(FakeNetwork::isSwarmScoped)
        .toList();
  }

  private FakeNetwork reachable(String idOrName) {
    return lookUp(idOrName).orElseThrow(() -> Rejection.notFound("network", idOrName));
  }

  /** Any member can attach a container to an overlay that it does not hold yet. */
  Optional<FakeNetwork> lookUp(String idOrName) {
    return daemon
        .networks
        .find(idOrName)
        .or(() -> daemon.cluster().flatMap(cluster -> cluster.overlays.find(idOrName)));
  }

  /** The address that a standalone container gets, if the network takes it. */
  private String admit(FakeNetwork network, JsonNode settings) {
    if (network.is("ConfigOnly") || (network.isSwarmScoped() && !network.is("Attachable"))) {
      throw new Rejection(403, "network " + network.name + " not manually attachable");
    }
    if (network.isSwarmScoped() && !daemon.canAttach()) {
      throw new Rejection(500, "attaching to network failed: context deadline exceeded");
    }
    String fixed = settings.at("/IPAMConfig/IPv4Address").asText();
    if (fixed.isEmpty()) {
      return network.nextAddress();
    }
    if (!network.offers(fixed)) {
      throw new Rejection(400, "invalid endpoint settings: no configured subnet contains " + fixed);
    }
    if (daemon.networks.endpoints.isTaken(network, network.withPrefix(fixed))) {
      throw new Rejection(403, "Address already in use");
    }
    return network.withPrefix(fixed);
  }

  private static void note(FakeContainer container, FakeNetwork network, JsonNode settings) {
    container.networks.put(network.name, Trees.copy(settings).put("NetworkID", network.id));
  }

  private void plug(FakeContainer container, FakeNetwork network, String address) {
    FakeEndpoints endpoints = daemon.networks.endpoints;
    container.networks.get(network.name).put("IPAddress", address.replaceFirst("/.*", ""));
    endpoints.add(network, container.id, container.name, address);
    if (network.isSwarmScoped()) {
      daemon.networks.hold(network);
      if (!network.is("Internal") && !container.networks.containsKey("bridge")) {
        FakeNetwork bridge = daemon.networks.gwbridge();
        endpoints.add(
            bridge, container.id, "gateway_" + container.id.substring(0, 12), bridge.nextAddress());
      }
    }
  }

  private void unplug(FakeContainer container, FakeNetwork network) {
    container.networks.remove(network.name);
    daemon.networks.endpoints.on(network).remove(container.id);
    if (network.isSwarmScoped() && overlaysOf(container).isEmpty()) {
      daemon.networks.endpoints.on(daemon.networks.gwbridge()).remove(container.id);
    }
    daemon.networks.dropIdleOverlays();
  }
}

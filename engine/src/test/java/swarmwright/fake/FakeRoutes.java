package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The Engine API of one daemon. What it cannot answer by itself goes to its swarm. */
record FakeRoutes(FakeDaemon daemon) {
  JsonNode route(Call call) {
    FakeContainers containers = daemon.containers;
    switch (call.route()) {
      case "DELETE networks/ID" -> removeNetwork(call.id());
      case "POST networks/ID/connect" -> containers.connect(call.id(), call.body());
      case "POST networks/ID/disconnect" -> containers.disconnect(call.id(), call.body());
      case "POST containers/ID/start" -> containers.start(containers.get(call.id()));
      case "POST containers/ID/stop" -> containers.stop(containers.get(call.id()));
      case "POST containers/ID/update" ->
          containers.get(call.id()).hostConfig.setAll(Trees.copy(call.body()));
      case "POST containers/ID/restart" -> {
        containers.stop(containers.get(call.id()));
        containers.start(containers.get(call.id()));
      }
      case "DELETE containers/ID" -> removeContainer(containers.get(call.id()), call.flag("force"));
      case "POST images/load" -> daemon.images.names.add(call.body().path("Name").asText());
      case "DELETE images/ID" -> daemon.images.remove(call.id());
      case "POST swarm/init" -> daemon.membership.init(call.body());
      case "POST swarm/join" -> daemon.membership.join(call.body());
      case "POST swarm/leave" -> daemon.membership.leave(call.flag("force"));
      case "POST swarm/unlock" -> daemon.membership.unlock(call.body());
      default -> {
        return answer(call);
      }
    }
    return Trees.object();
  }

  private JsonNode answer(Call call) {
    return switch (call.route()) {
      case "GET _ping" -> Trees.object();
      case "GET info" -> daemon.info();
      case "GET images/json" -> daemon.images.list();
      case "GET distribution/ID/json" -> daemon.images.askRegistry();
      case "GET volumes/ID" ->
          Trees.object().put("Scope", call.id().startsWith("shared") ? "global" : "local");
      case "GET system/ID" -> daemon.containers.volumeSizes();
      case "GET images/ID/json" -> daemon.images.inspect(call.id());
      case "GET containers/ID/logs" ->
          Trees.object().textNode(daemon.containers.get(call.id()).output);
      case "GET networks" -> listNetworks();
      case "GET networks/ID" -> inspectNetwork(call.id());
      case "POST networks/create" -> Trees.object().put("Id", createNetwork(call.body()).id);
      case "GET containers/json" ->
          Trees.array(
              daemon.containers.all.stream()
                  .filter(container -> container.running || call.flag("all"))
                  .map(FakeContainer::summary));
      case "GET containers/ID/json" -> daemon.containers.get(call.id()).inspect();
      case "POST containers/create" ->
          Trees.object()
              .put("Id", daemon.containers.create(call.parameter("name"), call.body()).id);
      default -> daemon.membership.managed().route(call);
    };
  }

  /** Reading networks hides a swarm's errors, and falls back to the daemon's own copies. */
  private Optional<FakeOverlays> overlays() {
    return daemon
        .cluster()
        .filter(cluster -> daemon.isManager() && cluster.nodes.hasLeader())
        .map(cluster -> cluster.overlays);
  }

  private JsonNode listNetworks() {
    Map<String, ObjectNode> byId = new LinkedHashMap<>();
    Stream.concat(daemon.networks.list(), overlays().stream().flatMap(FakeOverlays::list))
        .forEach(network -> byId.put(network.path("Id").asText(), network));
    return Trees.array(byId.values().stream());
  }

  private JsonNode inspectNetwork(String id) {
    return daemon
        .networks
        .find(id)
        .map(daemon.networks::inspect)
        .or(() -> overlays().flatMap(overlays -> overlays.find(id).map(overlays::show)))
        .orElseThrow(() -> Rejection.notFound("network", id));
  }

  private FakeNetwork createNetwork(JsonNode spec) {
    if (!spec.path("Driver").asText().equals("overlay")
        && !spec.path("Scope").asText().equals("swarm")) {
      String name = spec.path("Name").asText();
      if (overlays().flatMap(overlays -> overlays.find(name)).isPresent()) {
        throw new Rejection(409, "network with name " + name + " already exists");
      }
      return daemon.networks.create(spec);
    }
    daemon.networks.requireFreeName(spec.path("Name").asText());
    if (daemon.cluster().isPresent() && !daemon.isManager()) {
      throw new Rejection(403, "Cannot create a multi-host network from a worker node.");
    }
    return daemon.membership.managed().overlays.create(spec);
  }

  private void removeNetwork(String id) {
    Optional<FakeNetwork> own = daemon.networks.find(id);
    if (daemon.isManager() && own.filter(network -> !network.isSwarmScoped()).isEmpty()) {
      FakeOverlays overlays = daemon.membership.managed().overlays;
      Optional<FakeNetwork> shared = overlays.find(id);
      if (shared.isPresent()) {
        overlays.remove(shared.get());
        return;
      }
    }
    daemon.networks.remove(own.orElseThrow(() -> Rejection.notFound("network", id)));
  }

  private void removeContainer(FakeContainer container, boolean force) {
    if (container.running && !force) {
      throw new Rejection(409, "container " + container.name + " is running");
    }
    daemon.containers.stop(container);
    daemon.containers.all.remove(container);
  }
}

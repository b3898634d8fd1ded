package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/** What the managers of one swarm hold, and the requests that only they answer. */
final class FakeCluster {
  final FakeSwarm world;
  final FakeTime time;
  final String id;
  final ObjectNode settings = Trees.object();
  final FakeNodes nodes = new FakeNodes(this);
  final FakeOverlays overlays = new FakeOverlays(this);
  final FakeServices services = new FakeServices(this);
  final FakeTasks tasks = new FakeTasks(this);
  final FakeConfigs configs = new FakeConfigs(this);
  boolean autolock;

  FakeCluster(FakeSwarm world, JsonNode init) {
    this.world = world;
    time = world.time;
    id = world.nextId("swarm");

    settings.put("SubnetSize", 24).put("DataPathPort", 4789);
    Stream.of("DefaultAddrPool", "SubnetSize", "DataPathPort")
        .filter(key -> !init.path(key).isEmpty() || init.path(key).asInt() != 0)
        .forEach(key -> settings.set(key, init.path(key)));
    overlays.create(
        Trees.object().put("Name", "ingress").put("Driver", "overlay").put("Ingress", true));
  }

  String token(String role) {
    return "SWMTKN-1-" + id + "-" + role + "secret";
  }

  void tick() {
    nodes.tick();
    if (nodes.hasLeader()) {
      tasks.tick();
    }
  }

  JsonNode route(Call call) {
    switch (call.route()) {
      case "POST nodes/ID/update" -> nodes.update(call);
      case "DELETE nodes/ID" -> nodes.remove(call.id(), call.flag("force"));
      case "POST services/ID/update" -> services.update(call);
      case "DELETE services/ID" -> services.remove(call.id());
      case "POST configs/ID/update" -> configs.update(call);
      case "DELETE configs/ID" -> configs.remove(call.id());
      default -> {
        return answer(call);
      }
    }
    return Trees.object();
  }

  private JsonNode answer(Call call) {
    return switch (call.route()) {
      case "GET swarm" -> show();
      case "GET swarm/unlockkey" ->
          Trees.object().put("UnlockKey", autolock ? FakeSwarm.UNLOCK_KEY : "");
      case "GET nodes" -> Trees.array(nodes.all.stream().map(FakeNode::show));
      case "GET nodes/ID" -> nodes.get(call.id()).show();
      case "GET services" -> Trees.array(services.list(call.filter("id")).map(FakeService::show));
      case "GET services/ID" -> services.get(call.id()).show();
      case "POST services/create" -> Trees.object().put("ID", services.create(call.body()).id);
      case "GET tasks" -> Trees.array(listTasks(call));
      case "GET configs" -> Trees.array(configs.list());
      case "GET configs/ID" -> configs.get(call.id());
      case "POST configs/create" -> Trees.object().put("ID", configs.create(call.body()));
      default -> throw new AssertionError("The fake has no " + call.route());
    };
  }

  /** A filter on a node or a service that does not exist is an error. */
  private Stream<ObjectNode> listTasks(Call call) {
    if (call.filter("runtime").contains("attachment")) {
      return tasks.attachments();
    }
    if (!call.filter("node").isEmpty()) {
      return call.filter("node").stream().map(nodes::get).flatMap(tasks::listOn);
    }
    return call.filter("service").isEmpty()
        ? tasks.list()
        : call.filter("service").stream().map(services::get).flatMap(tasks::listOf);
  }

  private ObjectNode show() {
    ObjectNode shown = settings.deepCopy().put("ID", id);
    shown.withObject("/Spec/EncryptionConfig").put("AutoLockManagers", autolock);
    shown.putObject("JoinTokens").put("Worker", token("worker")).put("Manager", token("manager"));
    return shown;
  }
}

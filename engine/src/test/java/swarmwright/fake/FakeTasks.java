package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import swarmwright.lab.TestJson;

/** The fake's orchestrator: tasks take a moment to start, and two seconds to stop. */
final class FakeTasks {
  private static final long START_MILLIS = 300;
  private static final long STOP_MILLIS = 2000;

  private static final class Entry {
    String id;
    String service;
    int node;
    List<String> networks;
    String template;
    long runsAt;
    long endsAt = Long.MAX_VALUE;
    boolean listed = true;

    boolean isWanted() {
      return endsAt == Long.MAX_VALUE;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final FakeTime time;
  private final int nodes;
  private int created;

  FakeTasks(FakeTime time, int nodes) {
    this.time = time;
    this.nodes = nodes;
  }

  /** Moves one service a step towards its spec. Outdated tasks are replaced one at a time. */
  void reconcile(ObjectNode service) {
    long now = time.uptime().toMillis();
    entries.removeIf(entry -> entry.endsAt <= now);
    JsonNode spec = service.path("Spec");
    int wanted =
        !spec.path("Mode").has("Global")
            ? spec.at("/Mode/Replicated/Replicas").asInt()
            : spec.at("/TaskTemplate/Placement/Constraints").toString().contains("node.id==")
                ? 0
                : nodes;
    String template = spec.path("TaskTemplate") + service.at("/Endpoint/Ports").toString();
    List<Entry> own =
        entries.stream()
            .filter(entry -> entry.service.equals(service.path("ID").asText()) && entry.isWanted())
            .sorted(Comparator.comparing(entry -> !entry.template.equals(template)))
            .toList();
    boolean calm = own.stream().allMatch(entry -> entry.runsAt <= now);
    if (own.size() > wanted && (calm || wanted == 0)) {
      own.subList(wanted, own.size()).forEach(entry -> entry.endsAt = now + STOP_MILLIS);
      return;
    }
    int missing =
        own.size() < wanted
            ? wanted - own.size()
            : calm && own.stream().anyMatch(entry -> !entry.template.equals(template)) ? 1 : 0;
    for (int i = 0; i < missing; i++) {
      Entry entry = new Entry();
      entry.id = "task" + ++created;
      entry.service = service.path("ID").asText();
      entry.node = created % nodes + 1;
      entry.networks = service.at("/Endpoint/VirtualIPs").findValuesAsText("NetworkID");
      entry.template = template;
      entry.runsAt = now + START_MILLIS;
      entries.add(entry);
    }
  }

  /** Drops the records of a stopped service's tasks, though their containers live on. */
  void forgetStopping(String service) {
    entries.stream()
        .filter(entry -> entry.service.equals(service) && !entry.isWanted())
        .forEach(entry -> entry.listed = false);
  }

  List<String> containers(int node, String network) {
    return entries.stream()
        .filter(entry -> entry.node == node && entry.networks.contains(network))
        .map(entry -> entry.id)
        .toList();
  }

  List<ObjectNode> list() {
    return entries.stream()
        .filter(entry -> entry.listed)
        .map(
            entry -> {
              ObjectNode task =
                  TestJson.object("{}")
                      .put("ID", entry.id)
                      .put("ServiceID", entry.service)
                      .put("NodeID", "node" + entry.node)
                      .put("UpdatedAt", time.now().toString())
                      .put("DesiredState", entry.isWanted() ? "running" : "remove");
              task.putObject("Status")
                  .put("State", entry.runsAt <= time.uptime().toMillis() ? "running" : "starting");
              ArrayNode attachments = task.putArray("NetworksAttachments");
              entry.networks.forEach(
                  network -> attachments.addObject().putObject("Network").put("ID", network));
              return task;
            })
        .toList();
  }
}

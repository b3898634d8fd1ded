package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A standalone container, or a task's. */
final class FakeContainer {
  static final String TASK_LABEL = "com.docker.swarm.task.id";

  final String id;
  final String name;
  final ObjectNode labels;
  final ObjectNode hostConfig;

  /** Its settings for each network that it is set to use, by name. */
  final Map<String, ObjectNode> networks = new TreeMap<>();

  final String image;
  final List<String> command;
  final JsonNode environment;
  String imageId = FakeImages.PULLED;

  /** Its volumes, as an inspect shows them. */
  final ArrayNode mounts = Trees.object().arrayNode();

  boolean running;
  int exitCode;
  String output = "";

  FakeContainer(String id, String name, JsonNode spec) {
    this.id = id;
    this.name = name;
    image = spec.path("Image").asText();
    environment = spec.has("Env") ? spec.path("Env") : null;
    command =
        spec.path(spec.has("Cmd") ? "Cmd" : "Command").valueStream().map(JsonNode::asText).toList();
    labels = Trees.copy(spec.path("Labels"));
    hostConfig = Trees.copy(spec.path("HostConfig"));
  }

  boolean isTask() {
    return labels.has(TASK_LABEL);
  }

  boolean startsWithTheDaemon() {
    return hostConfig.at("/RestartPolicy/Name").asText().equals("always");
  }

  ObjectNode summary() {
    ObjectNode shown =
        common().put("State", state()).put("ImageID", imageId).set("HostConfig", hostConfig);
    shown.putArray("Names").add("/" + name);
    return shown.set("Labels", labels);
  }

  ObjectNode inspect() {
    ObjectNode shown = common().put("Name", "/" + name);
    shown
        .putObject("State")
        .put("Status", state())
        .put("Running", running)
        .put("ExitCode", exitCode);
    shown.putObject("Config").<ObjectNode>set("Labels", labels).set("Env", environment);

    return shown.set("HostConfig", hostConfig);
  }

  private String state() {
    return running ? "running" : "exited";
  }

  private ObjectNode common() {
    ObjectNode shown = Trees.object().put("Id", id).set("Mounts", mounts);
    shown.withObject("/NetworkSettings/Networks").setAll(networks);
    return shown;
  }
}

package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import swarmwright.lab.TestJson;

/** Where tasks go, and which updates replace them. It leaves no service. */
record SchedulerProbe(Probe probe) {
  void observe() {
    create("spread", 3, "Placement: {MaxReplicas: 1}", "sleep");
    probe.await(() -> running("spread").size() == 2);
    probe.note("one task a node at most", nodes("spread"));
    probe.send(1, "DELETE /services/spread");

    observeWaitingTask();

    create("busy", 2, "Placement: {Constraints: ['node.hostname!=n2']}", "sleep");
    create(
        "once",
        1,
        "RestartPolicy: {Condition: 'none'}, Placement: {Constraints: ['node.hostname==n1']}",
        "true");
    probe.await(() -> running("busy").size() == 2 && completed() == 1);
    probe.note("a constraint", nodes("busy"));
    create("db", 1, "Placement: {}", "sleep");
    probe.await(() -> running("db").size() == 1);
    probe.note("the idlest node", nodes("db"));

    noteRestart("a label", spec -> spec.withObjectProperty("Labels").put("a", "b"));
    noteRestart("a constraint that the node meets", spec -> pin(spec, "n2"));
    noteRestart(
        "dropping that constraint",
        spec -> spec.withObject("/TaskTemplate/Placement").remove("Constraints"));
    noteRestart(
        "a port together with such a constraint",
        spec -> pin(spec, "n2").setAll(TestJson.object("{" + FakeCli.port(8080) + "}")));
    noteRestart("a constraint that it does not meet", spec -> pin(spec, "n1"));
    noteRestart("a port alone", spec -> spec.putObject("EndpointSpec"));
    probe.note("the slot", running("db").get(0).path("Slot").asInt());

    probe.edit(
        "/services/once",
        spec -> spec.withObject("/TaskTemplate/ContainerSpec").putArray("Env").add("A=b"));
    probe.note("an update runs a finished task again", probe.await(() -> completed() == 2));

    probe.edit(
        "/services/db", spec -> spec.withObject("/TaskTemplate/Placement").remove("Constraints"));
    probe.edit(probe.record(1), spec -> spec.put("Availability", "drain"));
    probe.await(() -> nodes("db").equals(List.of(2)) && nodes("busy").isEmpty());
    probe.note("a drain moves a task", nodes("db"));
    probe.note(
        "tasks with nowhere to go", tasks("busy").filter(task -> isIn(task, "pending")).count());
    probe.edit(probe.record(1), spec -> spec.put("Availability", "active"));
    probe.await(() -> running("busy").size() == 2);
    probe.note("after the drain", List.of(nodes("busy"), nodes("db")));

    probe.edit(
        "/services/db",
        spec -> spec.withObject("/TaskTemplate/ContainerSpec").putArray("Command").add("/missing"));
    probe.note(
        "a task that fails pauses the update",
        probe.await(
            () ->
                probe.get(1, "/services/db").at("/UpdateStatus/State").asText().equals("paused")));

    Stream.of("busy", "once", "db").forEach(name -> probe.send(1, "DELETE /services/" + name));
    probe.await(() -> probe.get(1, "/tasks").isEmpty());
  }

  private void observeWaitingTask() {
    create("picky", 1, "Placement: {Constraints: ['node.labels.disk==fast']}", "sleep");
    probe.await(() -> tasks("picky").anyMatch(task -> isIn(task, "pending")));
    probe.edit("/services/picky", spec -> spec.withObjectProperty("Labels").put("a", "b"));
    for (String disk : List.of("slow", "fast")) {
      probe.edit(probe.record(2), spec -> spec.withObjectProperty("Labels").put("disk", disk));
      probe.pause(Duration.ofSeconds(1));
    }
    probe.note(
        "an update strands a waiting task", tasks("picky").allMatch(task -> isIn(task, "pending")));
    probe.edit("/services/picky", spec -> pin(spec, "n2"));
    probe.note("other constraints replace it", probe.await(() -> running("picky").size() == 1));
    probe.edit(probe.record(2), spec -> spec.withObjectProperty("Labels").remove("disk"));
    probe.send(1, "DELETE /services/picky");
  }

  private static ObjectNode pin(ObjectNode spec, String hostname) {
    spec.withObject("/TaskTemplate/Placement")
        .putArray("Constraints")
        .add("node.hostname==" + hostname);
    return spec;
  }

  private void noteRestart(String change, Consumer<ObjectNode> edit) {
    String before = running("db").get(0).path("ID").asText();
    probe.edit("/services/db", edit);
    probe.pause(Duration.ofSeconds(1));
    probe.await(() -> running("db").size() == 1);
    probe.note(
        change + " restarts a task", !running("db").get(0).path("ID").asText().equals(before));
  }

  private void create(String name, int replicas, String template, String program) {
    probe.send(
        1,
        "POST /services/create",
        """
        {Name: '%s', Mode: {Replicated: {Replicas: %d}}, EndpointSpec: {}, TaskTemplate: {%s,
         ContainerSpec: {Image: '%s', Command: ['%s', '1000'], StopGracePeriod: 1000000}}}
        """
            .formatted(name, replicas, template, probe.image(), program));
  }

  private Stream<JsonNode> tasks(String service) {
    JsonNode id = probe.get(1, "/services/" + service).path("ID");
    return probe.get(1, "/tasks").valueStream().filter(task -> task.path("ServiceID").equals(id));
  }

  private static boolean isIn(JsonNode task, String state) {
    return task.at("/Status/State").asText().equals(state);
  }

  private long completed() {
    return tasks("once").filter(task -> isIn(task, "complete")).count();
  }

  private List<JsonNode> running(String service) {
    return tasks(service)
        .filter(
            task -> isIn(task, "running") && task.path("DesiredState").asText().equals("running"))
        .toList();
  }

  private List<Integer> nodes(String service) {
    String first = probe.nodeId(1);
    return running(service).stream()
        .map(task -> task.path("NodeID").asText().equals(first) ? 1 : 2)
        .sorted()
        .toList();
  }
}

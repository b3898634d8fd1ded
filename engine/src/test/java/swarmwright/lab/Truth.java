package swarmwright.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What Docker itself says of a lab, read without the product. */
public record Truth(Lab lab) {
  /** Each service's spec and published ports, each node's spec, and the names of the configs. */
  public JsonNode state() {
    ObjectNode state = TestJson.object("{}");
    for (JsonNode service : lab.get(1, "/services")) {
      ObjectNode entry = state.putObject(service.at("/Spec/Name").asText());
      entry.set("spec", service.path("Spec"));
      entry.put(
          "ports",
          service
              .at("/Endpoint/Ports")
              .valueStream()
              .map(JsonNode::toString)
              .sorted()
              .toList()
              .toString());
    }
    lab.get(1, "/nodes").forEach(node -> state.set(node.path("ID").asText(), node.path("Spec")));
    return state.put("configs", lab.get(1, "/configs").findValuesAsText("Name").toString());
  }

  public List<JsonNode> ingresses(int node) {
    return lab.get(node, "/networks")
        .valueStream()
        .filter(network -> network.path("Ingress").asBoolean())
        .toList();
  }

  public JsonNode ingress() {
    assertThat(ingresses(1)).hasSize(1);
    return ingresses(1).get(0);
  }

  public String ingressSubnet() {
    return subnet(ingress());
  }

  public JsonNode gwbridge(int node) {
    return lab.get(node, "/networks/docker_gwbridge");
  }

  public static String subnet(JsonNode network) {
    return network.at("/IPAM/Config/0/Subnet").asText();
  }

  public void assertMeshed(int node) {
    String id = ingress().path("Id").asText();
    String sandbox = ingress().path("Name").asText() + "-sbox";
    assertThat(ingresses(node))
        .as("ingress networks on n" + node)
        .extracting(network -> network.path("Id").asText())
        .containsExactly(id);
    assertThat(lab.get(node, "/networks/" + id).path("Containers").has(sandbox))
        .as("sandbox on n" + node)
        .isTrue();
    assertThat(gwbridge(node).path("Containers").has(sandbox)).as("gateway on n" + node).isTrue();
  }

  public void assertMeshed() {
    IntStream.rangeClosed(1, lab.size()).forEach(this::assertMeshed);
  }

  public List<JsonNode> runningTasks() {
    return lab.get(1, "/tasks")
        .valueStream()
        .filter(task -> task.at("/Status/State").asText().equals("running"))
        .toList();
  }

  public Set<String> runningTaskIds() {
    return runningTasks().stream()
        .map(task -> task.path("ID").asText())
        .collect(Collectors.toSet());
  }

  public void awaitRunning(int tasks) {
    Lab.eventually(
        () -> {
          assertThat(runningTasks()).hasSize(tasks);
          assertMeshed();
        });
  }

  /** The whole promise, checked at once with no waiting. */
  public void assertMoved(String subnet, JsonNode before, int tasks) {
    assertThat(ingressSubnet()).isEqualTo(subnet);
    assertThat(state()).isEqualTo(before);
    assertMeshed();
    assertThat(runningTasks())
        .hasSize(tasks)
        .flatMap(task -> task.findValues("Network"))
        .filteredOn(network -> network.at("/Spec/Ingress").asBoolean())
        .extracting(network -> network.path("ID"))
        .isSubsetOf(List.of(ingress().path("Id")));
    lab.get(1, "/services")
        .forEach(
            service ->
                assertThat(
                        service.has("PreviousSpec")
                            ? service.path("PreviousSpec")
                            : service.path("Spec"))
                    .isEqualTo(service.path("Spec")));
  }

  public void removeServices() {
    lab.get(1, "/services")
        .forEach(service -> lab.docker(1, "service rm " + service.path("ID").asText()));
    IntStream.rangeClosed(1, lab.size())
        .forEach(
            node ->
                Lab.eventually(
                    () -> assertThat(lab.get(node, "/containers/json?all=1")).isEmpty()));
  }

  /** Deletes the ingress network as a script would, with no thought for the nodes. */
  public void deleteIngress() {
    Exec.start(
            lab.command("docker", "1", "network", "rm", ingress().path("Id").asText()),
            Map.of(),
            "y\n")
        .await()
        .checked();
  }

  /** Leaves a ghost ingress on {@code node}, by deleting the network while a task there uses it. */
  public void haunt(int node) {
    lab.docker(
        1,
        "service create -d --no-resolve-image --stop-grace-period 4s --name haunt -p 8099:80"
            + " --constraint node.hostname==n"
            + node
            + " IMAGE sleep 1000");
    Lab.eventually(() -> assertThat(lab.docker(node, "ps --format {{.Names}}")).contains("haunt"));
    lab.docker(1, "service rm haunt");
    deleteIngress();
    Lab.eventually(
        () -> assertThat(lab.docker(node, "ps -a --format {{.Names}}")).doesNotContain("haunt"));
    assertThat(ingresses(node)).hasSize(1);
  }
}

package swarmwright.fake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;
import swarmwright.plan.Time;

/** Puts the same requests to the fake and to a real swarm, and compares what follows. */
class FakeSwarmIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private interface Api {
    FakeSwarm.Reply send(int node, String request, JsonNode body);
  }

  @Test
  void theFakeBehavesAsDockerDoesInAllThatTheEngineReliesOn() {
    FakeSwarm fake = new FakeSwarm(2, 1);
    Lab.eventually(new Truth(lab)::assertMeshed);
    Map<String, Object> real = new Probe(FakeSwarmIT::curl, Time.SYSTEM).observe();
    assertThat(new Probe(fake::handle, fake.time).observe()).isEqualTo(real).hasSize(14);
  }

  private static FakeSwarm.Reply curl(int node, String request, JsonNode body) {
    String[] words = request.split(" ", -1);
    String out =
        Exec.start(
                List.of(
                    "curl",
                    "-sS",
                    "--max-time",
                    "30",
                    "-w",
                    "%{http_code}",
                    "--unix-socket",
                    lab.host(node).substring("unix://".length()),
                    "-X",
                    words[0],
                    "-H",
                    "Content-Type: application/json",
                    "-d",
                    body.toString(),
                    "http://localhost" + words[1]),
                Map.of(),
                "")
            .await()
            .checked();
    return new FakeSwarm.Reply(
        Integer.parseInt(out.substring(out.length() - 3)),
        TestJson.parse(out.substring(0, out.length() - 3)));
  }

  private record Probe(Api api, Time time) {
    private static final String PICKED =
        "{Protocol: 'tcp', TargetPort: 80, PublishMode: 'ingress'}";
    private static final String INGRESS =
        "{Name: 'ingress', Driver: 'overlay', Ingress: true, CheckDuplicate: true}";

    Map<String, Object> observe() {
      Map<String, Object> seen = new LinkedHashMap<>();
      send("POST /configs/create", "{Name: 'lock', Data: 'eA=='}");
      seen.put(
          "a second config of one name",
          send("POST /configs/create", "{Name: 'lock', Data: 'eA=='}"));
      seen.put("a second ingress", send("POST /networks/create", INGRESS));
      send("POST /services/create", spec(2, PICKED));
      await(() -> running() == 2);
      seen.put("a stale version", send("POST /services/web/update?version=0", spec(2, PICKED)));
      seen.put("deleting an ingress in use", send("DELETE /networks/" + ingress(1), "{}"));

      update(0, PICKED);
      time.sleep(Duration.ofMillis(500));
      seen.put("records of stopping tasks", running());
      await(() -> running() == 0);
      update(0, "");
      send("DELETE /networks/" + ingress(1), "{}");
      seen.put("a clean teardown", await(() -> ingress(1).isEmpty() && ingress(2).isEmpty()));
      seen.put("publishing with no ingress", update(0, PICKED));

      send("POST /networks/create", INGRESS);
      time.sleep(Duration.ofSeconds(2));
      seen.put("an idle worker joins by itself", !ingress(2).isEmpty());
      seen.put(
          "touched nodes join",
          await(
              () -> {
                get(1, "/nodes")
                    .forEach(
                        node -> {
                          ((ObjectNode) node.at("/Spec/Labels"))
                              .put("touch", time.uptime().toString());
                          send(
                              "POST /nodes/"
                                  + node.path("ID").asText()
                                  + "/update?version="
                                  + node.at("/Version/Index"),
                              node.path("Spec").toString());
                        });
                return get(1, "/networks/" + ingress(1)).path("Peers").size() == 2;
              }));

      update(0, PICKED);
      seen.put("an unpinned port gets its old number", port() == 30000);
      update(0, PICKED.replace("}", ", PublishedPort: 30000}"));
      update(2, PICKED);
      seen.put("a pinned one does", port() == 30000);
      seen.put("the previous spec", get(1, "/services").at("/0/PreviousSpec/Mode").toString());
      await(() -> running() == 2);

      update(0, "");
      seen.put("records when stopping and unpublishing at once", running());
      send("DELETE /networks/" + ingress(1), "{}");
      time.sleep(Duration.ofSeconds(4));
      seen.put("a ghost on the worker", !ingress(2).isEmpty());
      return seen;
    }

    private static String spec(int replicas, String ports) {
      return "{Name: 'web', Labels: {}, TaskTemplate: {ContainerSpec: {Image: '"
          + lab.image()
          + "', Command: ['sleep', '1000'], StopGracePeriod: 3000000000}},"
          + " Mode: {Replicated: {Replicas: "
          + replicas
          + "}}, EndpointSpec: {Ports: ["
          + ports
          + "]}}";
    }

    private int update(int replicas, String ports) {
      int status =
          send(
              "POST /services/web/update?version=" + get(1, "/services").at("/0/Version/Index"),
              spec(replicas, ports));
      time.sleep(Duration.ofMillis(700));
      return status;
    }

    private int port() {
      return get(1, "/services").at("/0/Endpoint/Ports/0/PublishedPort").asInt();
    }

    private long running() {
      return get(1, "/tasks").findValuesAsText("State").stream().filter("running"::equals).count();
    }

    private String ingress(int node) {
      return get(node, "/networks")
          .valueStream()
          .filter(network -> network.path("Ingress").asBoolean())
          .map(network -> network.path("Id").asText())
          .findFirst()
          .orElse("");
    }

    private boolean await(BooleanSupplier condition) {
      for (int i = 0; i < 60; i++) {
        if (condition.getAsBoolean()) {
          return true;
        }
        time.sleep(Duration.ofMillis(500));
      }
      return false;
    }

    private JsonNode get(int node, String path) {
      return api.send(node, "GET " + path, TestJson.object("{}")).body();
    }

    private int send(String request, String body) {
      return api.send(1, request, TestJson.parse(body)).status();
    }
  }
}

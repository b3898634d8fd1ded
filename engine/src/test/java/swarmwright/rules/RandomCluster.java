package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;
import swarmwright.lab.TestJson;

/** A fake swarm with random services, and the check that it is as it was but for its ingress. */
final class RandomCluster {
  final FakeSwarm swarm;
  final int managers;
  final String strategy;

  private final String before;

  RandomCluster(long seed) {
    Random random = new Random(seed);
    int size = 1 + random.nextInt(5);
    managers = 1 + random.nextInt(Math.min(3, size));
    strategy = random.nextBoolean() ? "stop" : "rolling";
    swarm = new FakeSwarm(size, managers);
    for (int i = random.nextInt(5); i > 0; i--) {
      swarm.handle(1, "POST /services/create", service(random, i));
    }
    settle();
    before = state();
  }

  private static JsonNode service(Random random, int index) {
    String ports =
        Stream.of(
                "TargetPort: 80, PublishedPort: 808"
                    + index
                    + ", Protocol: 'tcp', PublishMode: 'ingress'",
                "TargetPort: 80, Protocol: 'tcp', PublishMode: 'ingress'",
                "Name: 'dns', TargetPort: 53, Protocol: 'udp', PublishMode: 'ingress'",
                "TargetPort: 9, PublishedPort: 909"
                    + index
                    + ", Protocol: 'tcp', PublishMode: 'host'")
            .filter(port -> random.nextBoolean())
            .map(port -> "{" + port + "}")
            .collect(Collectors.joining(","));
    boolean global = ports.contains("host") || random.nextInt(4) == 0;
    return TestJson.parse(
        "{Name: 's"
            + index
            + "', Labels: {team: 'a'}, Future: 9007199254740993, EndpointSpec: {Ports: ["
            + ports
            + "]},"
            + (random.nextBoolean()
                ? "UpdateConfig: {Parallelism: 2, Delay: 600000000000, FailureAction: 'rollback',"
                    + " MaxFailureRatio: 0.5, Order: 'stop-first'},"
                : "")
            + "TaskTemplate: {"
            + (random.nextBoolean() ? "Placement: {Constraints: ['node.labels.x!=y']}," : "")
            + "ContainerSpec: {Env: ['PASSWORD=hunter2']}},"
            + "Mode: "
            + (global ? "{Global: {}}" : "{Replicated: {Replicas: " + random.nextInt(4) + "}}")
            + "}");
  }

  private void settle() {
    for (int i = 0; i < 4; i++) {
      swarm.time.sleep(Duration.ofSeconds(1));
      swarm.get(1, "/info");
    }
  }

  private String state() {
    ObjectNode state = TestJson.object("{}");
    for (JsonNode service : swarm.get(1, "/services")) {
      state
          .putArray(service.path("ID").asText())
          .add(service.path("Spec"))
          .add(service.at("/Endpoint/Ports"))
          .add(service.has("PreviousSpec") ? service.path("PreviousSpec") : service.path("Spec"))
          .add(
              swarm
                  .get(1, "/tasks")
                  .valueStream()
                  .filter(
                      task ->
                          task.path("ServiceID").equals(service.path("ID"))
                              && task.at("/Status/State").asText().equals("running")
                              && task.path("DesiredState").asText().equals("running"))
                  .count());
    }
    state.putArray("nodes").addAll(swarm.get(1, "/nodes").findValues("Spec"));
    return state.set("configs", swarm.get(1, "/configs")).toString();
  }

  void assertIntactOn(String subnet) {
    settle();
    assertThat(TestJson.parse(state())).isEqualTo(TestJson.parse(before));
    FakeTruth truth = new FakeTruth(swarm);
    assertThat(FakeTruth.subnet(truth.overlay("ingress"))).isEqualTo(subnet);
    truth.assertHealthy();
  }
}

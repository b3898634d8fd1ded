package swarmwright.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.gwbridge.GwbridgeIT;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;

/**
 * After a hold, a change of ports alone restarts a service's tasks, as it does for any other
 * service.
 */
class HeldStartIT {
  @RegisterExtension static final Lab lab = new Lab(3, 1);

  private static int moves;

  private final Truth truth = new Truth(lab);

  @BeforeAll
  static void makeTheOtherNodesBusier() {
    for (int node = 1; node <= 3; node++) {
      lab.shell(node, "mkdir -p /srv/db");
    }
    lab.service("ballast", "--replicas 4 --constraint node.hostname!=n1");
  }

  @AfterEach
  void removeTheService() {
    lab.docker(1, "service rm db");
    truth.awaitRunning(4);
  }

  /**
   * Through the API, whose clients need not send a Placement. The tasks start on n2, and on n3 if
   * there are two.
   */
  private void deploy(int replicas, boolean isReadOnly) {
    List<String> others = replicas == 1 ? List.of("n1", "n3") : List.of("n1");
    others.forEach(node -> lab.docker(1, "node update --availability pause " + node));
    post(
        "/services/create",
        TestJson.object(
            "{Name: 'db', Mode: {Replicated: {Replicas: "
                + replicas
                + "}}, UpdateConfig: {Parallelism: 1}, EndpointSpec: {Ports: [{PublishedPort: 5432,"
                + " TargetPort: 80}]}, TaskTemplate: {ContainerSpec: {Image: '"
                + lab.image()
                + "', Command: ['httpd', '-f'], StopGracePeriod: 0, Mounts: [{Type: 'bind', Source:"
                + " '/srv/db', Target: '/data', ReadOnly: "
                + isReadOnly
                + "}]}}}"));
    truth.awaitRunning(4 + replicas);
    others.forEach(node -> lab.docker(1, "node update --availability active " + node));
  }

  private static void post(String path, JsonNode body) {
    lab.run(
        "exec",
        "1",
        "curl",
        "-fsS",
        "--unix-socket",
        lab.dir().resolve("n1/docker.sock").toString(),
        "--json",
        body.toString(),
        "http://docker" + path);
  }

  private static List<String> column(String format, String filter) {
    return lab.docker(1, "service ps db --format {{." + format + "}}" + filter)
        .lines()
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"1, false, stop", "1, false, drain"})
  void aLaterChangeOfPortsIsApplied(int replicas, boolean isReadOnly, String work) {
    deploy(replicas, isReadOnly);
    JsonNode asDeployed = lab.get(1, "/services/db").path("Spec");
    List<String> homes = column("Node", "");
    if (work.equals("drain")) {
      lab.engine(
              2,
              "swarm_gwbridge",
              GwbridgeIT.request(
                  lab, 2, 1, "allow_downtime: true, subnet: '10.45." + ++moves + ".0/24'"))
          .changed();
    } else {
      lab.engine(
              1,
              "swarm_ingress",
              "{strategy: '"
                  + work
                  + "', subnet: '10.40."
                  + ++moves
                  + ".0/24', nodes: "
                  + lab.hosts()
                  + "}")
          .changed();
    }
    assertThat(column("Node", ""))
        .as("every node that a task was given")
        .isSubsetOf(Stream.concat(homes.stream(), Stream.of("")).toList());
    if (!isReadOnly) {
      assertThat(column("Node", " -f desired-state=running")).isEqualTo(homes);
    }
    assertThat(lab.docker(1, "node ls --format {{.Availability}}").lines()).containsOnly("Active");
    JsonNode service = lab.get(1, "/services/db");
    if (replicas == 1) {
      assertThat(service.at("/Spec/TaskTemplate")).isEqualTo(asDeployed.path("TaskTemplate"));
    }
    assertThat(service.at("/Spec/UpdateConfig")).isEqualTo(asDeployed.path("UpdateConfig"));

    List<String> tasks = column("ID", " -f desired-state=running");
    ObjectNode spec = (ObjectNode) service.path("Spec");
    spec.withArray("/EndpointSpec/Ports")
        .addObject()
        .put("PublishedPort", 5433)
        .put("TargetPort", 80);
    post("/services/db/update?version=" + service.at("/Version/Index"), spec);
    Lab.eventually(
        () ->
            assertThat(column("ID", " -f desired-state=running"))
                .hasSize(replicas)
                .doesNotContainAnyElementsOf(tasks));
  }

  @Tag("matrix")
  @ParameterizedTest
  @CsvSource({
    "1, false, rolling",
    "1, true, rolling",
    "2, false, stop",
    "2, false, rolling",
    "2, false, drain",
    "2, true, drain",
    "1, false, detour"
  })
  void soItIsForOtherServicesAndStrategies(int replicas, boolean isReadOnly, String work) {
    aLaterChangeOfPortsIsApplied(replicas, isReadOnly, work);
  }
}

package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeEngine.ROLE;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The work for one node does not grow with the swarm. */
class ScaleTest extends OnAFakeSwarm {
  private static final String WITH_DATA =
      "TaskTemplate: {ContainerSpec: {Image: 'db', Mounts: [{Type: 'volume', Source: 'data',"
          + " Target: '/data'}]}}";

  /** What is read of services and tasks from the drain of n2 to that of n4: two whole rebuilds. */
  private long bytesForTwoNodes(int bystanders) {
    form(5, 1);
    cli.service("web", 5);
    cli.service("db", 5, WITH_DATA);
    for (int i = 0; i < bystanders; i++) {
      cli.service("app" + i, 1, constraint("node.hostname==n5"));
    }
    Map<String, Long> read = new TreeMap<>();
    boolean[] isCounting = {false};
    engine.when(() -> truth.availability(2).equals("drain"), () -> isCounting[0] = true);
    engine.when(() -> truth.availability(4).equals("drain"), () -> isCounting[0] = false);
    engine.listener =
        (request, reply) -> {
          if (isCounting[0]) {
            read.merge(
                request.replaceAll("^(\\w+ /\\w+).*", "$1"),
                (long) reply.toString().length(),
                Long::sum);
          }
        };
    engine.run(1, ROLE, "{gwbridge: {subnet: '10.45.0.0/24', allow_downtime: true}}").changed();
    assertThat(read).containsKeys("GET /tasks", "GET /services");
    return read.get("GET /tasks") + read.get("GET /services");
  }

  @Test
  void aDrainReadsOnlyTheServicesOfItsNode() {
    assertThat(bytesForTwoNodes(60)).isLessThan(bytesForTwoNodes(1) * 11 / 10);
  }
}

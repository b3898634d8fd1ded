package swarmwright.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Base64;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;

/** The promise, over random clusters and fault points. */
class RecoveryTest {
  private static final String OLD = "10.0.0.0/24";
  private static final String NEW = "10.40.0.0/22";

  private static String request(RandomCluster cluster, String subnet) {
    return "{subnet: '" + subnet + "', strategy: '" + cluster.strategy + "'}";
  }

  /** The write at which to fault, and how long a run takes without one. */
  private record Rehearsal(int write, Duration length) {
    static Rehearsal of(long seed, int point) {
      RandomCluster twin = new RandomCluster(seed);
      FakeEngine engine = new FakeEngine(twin.swarm);
      Duration start = twin.swarm.time.uptime();
      engine.ingress(1, request(twin, NEW), false).changed();
      return new Rehearsal(
          1
              + point
                  % (int) engine.requests.stream().filter(line -> !line.startsWith("GET")).count(),
          twin.swarm.time.uptime().minus(start));
    }
  }

  @Property(tries = 200, seed = "1")
  void afterAKillTheNextRunOnAnyManagerFinishesOrUndoes(
      @ForAll long seed,
      @ForAll @IntRange(max = 999) int point,
      @ForAll boolean committed,
      @ForAll boolean undo) {
    Rehearsal rehearsal = Rehearsal.of(seed, point);
    RandomCluster cluster = new RandomCluster(seed);
    FakeEngine doomed =
        new FakeEngine(cluster.swarm)
            .fault(
                committed ? Fault.KILL_AFTER : Fault.KILL_BEFORE,
                FakeEngine.WRITE,
                rehearsal.write());
    assertThatThrownBy(() -> doomed.ingress(1, request(cluster, NEW), false))
        .isInstanceOf(FakeEngine.Killed.class);
    cluster
        .swarm
        .get(1, "/configs")
        .findValuesAsText("Data")
        .forEach(
            data ->
                assertThat(new String(Base64.getDecoder().decode(data), UTF_8))
                    .doesNotContain("hunter2"));
    Duration start = cluster.swarm.time.uptime();

    Answer next =
        new FakeEngine(cluster.swarm)
            .ingress(cluster.managers, request(cluster, undo ? OLD : NEW), false);

    assertThat(next.status()).as(next.toString()).isZero();
    assertThat(next.warnings()).doesNotContain("redeployed");
    assertThat(cluster.swarm.time.uptime().minus(start))
        .as("simulated time")
        .isLessThan(rehearsal.length().plusSeconds(30));
    cluster.assertIntactOn(undo ? OLD : NEW);
  }

  @Property(tries = 60, seed = "2")
  void aLostReplyOrLeaderOnlyDelaysTheRun(
      @ForAll long seed, @ForAll @IntRange(max = 999) int point, @ForAll boolean leader) {
    RandomCluster cluster = new RandomCluster(seed);
    new FakeEngine(cluster.swarm)
        .fault(
            leader ? Fault.LEADER_LOST : Fault.REPLY_LOST,
            FakeEngine.WRITE,
            Rehearsal.of(seed, point).write())
        .ingress(1, request(cluster, NEW), false)
        .changed();
    cluster.assertIntactOn(NEW);
  }

  @Property(tries = 60, seed = "3")
  void aRejectedWriteEndsInTheStateThatTheResultNames(
      @ForAll long seed, @ForAll @IntRange(max = 999) int point) {
    RandomCluster cluster = new RandomCluster(seed);
    Answer answer =
        new FakeEngine(cluster.swarm)
            .fault(Fault.REJECTED, FakeEngine.WRITE, Rehearsal.of(seed, point).write())
            .ingress(1, request(cluster, NEW), false);
    if (answer.json().path("code").asText().equals("unfinished")) {
      answer = new FakeEngine(cluster.swarm).ingress(1, request(cluster, NEW), false).changed();
    }
    if (answer.status() != 0 && answer.json().path("changed").asBoolean()) {
      answer.failed("rolled_back", "rejected on purpose");
    }
    cluster.assertIntactOn(answer.status() == 0 ? NEW : OLD);
  }

  @Property(tries = 20, seed = "4")
  void checkModeGivesTheRealPlanAndSendsNoWrite(@ForAll long seed) {
    RandomCluster cluster = new RandomCluster(seed);
    FakeEngine check = new FakeEngine(cluster.swarm);
    JsonNode plan = check.ingress(1, request(cluster, NEW), true).changed().json().path("plan");
    assertThat(check.requests).allMatch(line -> line.startsWith("GET"));
    assertThat(
            new FakeEngine(cluster.swarm)
                .ingress(1, request(cluster, NEW), false)
                .changed()
                .json()
                .path("plan"))
        .isEqualTo(plan);
    new FakeEngine(cluster.swarm).ingress(1, request(cluster, NEW), false).unchanged();
  }

  @Example
  void aNodeThatTakesNoIngressNetworkIsNamedAndIsNotWaitedForTwice() {
    FakeSwarm swarm = new FakeSwarm(2, 1);
    swarm.handle(
        1,
        "POST /services/create",
        TestJson.parse(
            "{Name: 'web', Labels: {}, TaskTemplate: {}, Mode: {Replicated: {Replicas: 1}},"
                + " EndpointSpec: {Ports: [{TargetPort: 80, PublishedPort: 8080, Protocol: 'tcp',"
                + " PublishMode: 'ingress'}]}}"));
    JsonNode spec = swarm.get(1, "/services").at("/0/Spec");
    swarm.node(2).wedge();

    new FakeEngine(swarm)
        .ingress(1, "{subnet: '" + NEW + "', strategy: 'stop', wait_timeout: 600}", false)
        .failed("rolled_back", "web restored", "But: Node n2");

    assertThat(swarm.get(1, "/services").at("/0/Spec")).isEqualTo(spec);
    assertThat(swarm.time.uptime())
        .as("simulated time")
        .isBetween(Duration.ofSeconds(600), Duration.ofSeconds(700));
  }
}

package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.Answer;

/** Prints how long a renumbering takes to plan as a swarm grows. {@code make bench} runs it. */
class PlanBench {
  private static final int ROUNDS = 5;

  @Test
  void measure() {
    millis(50, 0); // Warms the JVM.
    for (int nodes : List.of(50, 100, 200)) {
      System.out.printf(
          "Plan for %d nodes and %d overlays, on the fake: %d ms%n",
          nodes, nodes / 2, millis(nodes, 0));
    }
    for (int reserved : List.of(2_500, 10_000)) {
      System.out.printf(
          "Plan for 50 nodes and %d reserved subnets, on the fake: %d ms%n",
          reserved, millis(50, reserved));
    }
  }

  /** The least time from the last request to the result, which leaves the fake's own work out. */
  private static long millis(int nodes, int reserved) {
    FakeSwarm swarm = new FakeSwarm(nodes, 3);
    FakeCli cli = new FakeCli(swarm);
    for (int i = 1; i <= nodes / 2; i++) {
      cli.overlay("stack" + i, "10.0." + i + ".0/24");
      cli.service("app" + i, 2, FakeCli.port(8000 + i), FakeCli.on("stack" + i));
    }
    String more =
        IntStream.range(0, reserved)
            .mapToObj(i -> "'10.%d.%d.0/25', ".formatted(100 + i / 256, i % 256))
            .collect(Collectors.joining());
    String ranges =
        RenumberTest.RANGES.replace("reserved_subnets: [", "reserved_subnets: [" + more);
    long least = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      AtomicLong lastRequest = new AtomicLong();
      FakeEngine engine =
          new FakeEngine(swarm).when(() -> lastRequest.getAndSet(System.nanoTime()) < 0, () -> {});
      Answer answer = engine.check(1, "swarm_renumber", "{" + ranges + ", strategy: 'stop'}");
      least = Math.min(least, (System.nanoTime() - lastRequest.get()) / 1_000_000);
      assertThat(answer.changed().json().path("plan").findValuesAsText("kind"))
          .filteredOn("restart_daemon"::equals)
          .hasSize(nodes);
    }
    return least;
  }
}

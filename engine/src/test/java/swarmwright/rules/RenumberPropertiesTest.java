package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeEngine.ROLE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeEngine.Fault;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;

/** A renumbering ends in one state whatever its start, and a saved plan does only what it says. */
class RenumberPropertiesTest {
  private static final List<String> STRATEGIES = List.of("stop", "rolling", "detour");

  /** What happens to a node between two runs, and leaves the goal as it was. */
  enum Drift {
    FILE_EMPTIED(cli -> Files.writeString(cli.swarm().node(2).daemonConfig(), "{}")),
    FILE_WITH_THE_OLD_ADDRESS(
        cli ->
            Files.writeString(cli.swarm().node(3).daemonConfig(), "{\"bip\": \"172.17.0.1/16\"}")),
    DAEMON_RESTARTED(cli -> cli.swarm().node(1).restart()),
    SANDBOX_CUT_OFF(
        cli ->
            cli.swarm()
                .handle(
                    3,
                    "POST /networks/docker_gwbridge/disconnect",
                    TestJson.parse("{Container: 'gateway_ingress-sbox', Force: true}")));

    @SuppressWarnings("ImmutableEnumChecker")
    final Difference.Event event;

    Drift(Difference.Event event) {
      this.event = event;
    }
  }

  /** One manager and two workers, with random services and every kind of network. */
  private record World(RandomCluster cluster, String strategy) {
    static World of(long seed) {
      RandomCluster cluster = new RandomCluster(new Random(seed), 1, 2);
      FakeCli cli = cluster.cli;
      cli.overlay("stack", "10.0.1.0/24", "Attachable: true");
      cli.overlay("spare", Difference.SPARE, Difference.OWN);
      cli.service("front", 2, port(7000), on("stack"));
      cli.bridge(2, "lan", "172.20.0.0/24");
      cli.bridge(3, "idle", "172.21.0.0/24");
      cli.container(2, "tool", "lan");
      cli.container(3, "helper", "bridge");
      cluster.swarm.settle();
      return new World(cluster, STRATEGIES.get(cluster.random.nextInt(STRATEGIES.size())));
    }

    String request(String goal) {
      return "{ingress: {strategy: '%s'}, gwbridge: {restart_containers: true}, renumber: {%s}}"
          .formatted(strategy, goal);
    }

    String renumbering() {
      return request(RenumberTest.RANGES + ", strategy: '" + strategy + "'");
    }

    FakeEngine engine() {
      return new FakeEngine(cluster.swarm);
    }

    /** Services, nodes and containers, and each network's subnet and each daemon's file. */
    Map<String, Object> state() {
      Map<String, Object> state = new TreeMap<>(cluster.truth.subnets());
      state.put("swarm", cluster.truth.state());
      IntStream.rangeClosed(1, cluster.swarm.size())
          .forEach(node -> state.put("file of n" + node, cluster.swarm.node(node).storedConfig()));
      return state;
    }
  }

  @Property(tries = 8, seed = "5", shrinking = ShrinkingMode.OFF)
  void everyHalfDoneOrDriftedStartEndsInTheSameState(
      @ForAll long seed,
      @ForAll @Size(max = 2) List<@IntRange(max = 9999) Integer> kills,
      @ForAll Set<Drift> drifts)
      throws IOException {
    World twin = World.of(seed);
    FakeEngine undisturbed = twin.engine();
    undisturbed.run(1, ROLE, twin.renumbering()).changed();

    World world = World.of(seed);
    for (int kill : kills) {
      int write = 1 + new Random(seed + kill).nextInt(undisturbed.writes().size());
      Fault fault = kill % 2 == 0 ? Fault.KILL_AFTER : Fault.KILL_BEFORE;
      try {
        world.engine().fault(fault, FakeEngine.WRITE, write).run(1, ROLE, world.renumbering());
      } catch (FakeEngine.Killed expected) {
        world.cluster.swarm.settle();
      }
    }
    if (kills.isEmpty()) {
      world.engine().run(1, ROLE, world.renumbering()).changed();
    }
    for (Drift drift : drifts) {
      drift.event.happen(world.cluster.cli);
    }
    world.cluster.swarm.pass(Duration.ofSeconds(10));

    Answer last = world.engine().run(1, ROLE, world.renumbering());
    // Unfinished work goes before a repair, so it may have to be put back first.
    if (last.status() != 0 && !kills.isEmpty() && drifts.contains(Drift.SANDBOX_CUT_OFF)) {
      last.failed("rolled_back", "n3 has lost the ingress sandbox");
      last = world.engine().run(1, ROLE, world.renumbering());
    }
    assertThat(last.status()).as(last.msg()).isZero();
    Map<String, Object> reached = world.state();
    assertThat(reached.keySet()).isEqualTo(twin.state().keySet());
    twin.state().forEach((what, value) -> assertThat(reached.get(what)).as(what).isEqualTo(value));
    world.cluster.truth.assertHealthy();
    world.engine().run(1, ROLE, world.renumbering()).unchanged();
  }

  @Property(shrinking = ShrinkingMode.OFF)
  void noDifferenceFromASavedPlanGoesUnnoticed(@ForAll Difference difference) throws IOException {
    World world = World.of(difference.name().hashCode());
    ObjectNode plan =
        (ObjectNode) world.engine().check(1, ROLE, world.renumbering()).json().path("saved_plan");
    difference.event.happen(world.cluster.cli);
    world.cluster.swarm.settle();
    JsonNode before = world.cluster.truth.state();

    FakeEngine engine = world.engine();
    Answer answer = engine.run(1, ROLE, world.request("apply_plan: " + plan));

    if (difference.matters) {
      assertThat(answer.json().path("code").asText()).isIn("stale_plan", "subnet_overlap");
      assertThat(engine.writes()).isEmpty();
    } else {
      answer.changed();
      for (JsonNode network : plan.path("networks")) {
        String node = network.path("node").asText().replaceFirst(" .*", "/");
        assertThat(world.cluster.truth.subnets())
            .containsEntry(
                node + network.path("name").asText(), network.at("/to/pools/0/subnet").asText());
      }
      world.cluster.truth.assertHealthy();
    }
    assertThat(world.cluster.truth.state().findValues("spec")).isEqualTo(before.findValues("spec"));
  }
}

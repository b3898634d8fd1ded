package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;

/** A whole renumbering for {@link RecoveryTest}. Its undo is the way back that check mode gave. */
final class Renumberings {
  private Renumberings() {}

  static Trial trial(RandomCluster cluster, boolean byRole) {
    FakeTruth truth = cluster.truth;
    cluster.cli.overlay("stack", "10.0.1.0/24", "Attachable: true");
    cluster.cli.service("front", 2, FakeCli.port(7000), FakeCli.on("stack"));
    cluster.cli.container(2, "guest", "stack", "{Aliases: ['visitor']}");
    cluster.cli.bridge(2, "lan", "172.20.0.0/24");
    cluster.cli.container(2, "tool", "lan");
    // A placeholder from an earlier run, which the wider one replaces.
    cluster.cli.overlay(
        "swarmwright-reserved-10-0-128-0-17",
        "10.0.128.0/17",
        "Labels: {'swarmwright.reserved': '10.0.128.0/17'}");
    cluster.swarm.settle();
    JsonNode before = truth.state();
    Map<String, String> subnets = truth.subnets();

    String module = byRole ? FakeEngine.ROLE : "swarm_renumber";
    String strategy =
        "strategy: '" + List.of("stop", "rolling", "detour").get(cluster.random.nextInt(3)) + "'";
    UnaryOperator<String> request =
        goal ->
            byRole
                ? "{ingress: {"
                    + strategy
                    + "}, gwbridge: {restart_containers: true}, renumber: {"
                    + goal
                    + "}}"
                : "{" + goal + "}";
    String args = request.apply(RenumberTest.RANGES + ", " + strategy);
    Supplier<String> back =
        () ->
            request.apply(
                "apply_plan: "
                    + new FakeEngine(cluster.swarm)
                        .check(1, module, args)
                        .changed()
                        .json()
                        .path("way_back"));
    return new Trial(
        cluster.swarm,
        module,
        1,
        1,
        args,
        Optional.of(back.get()),
        () -> {
          assertThat(truth.subnets().keySet()).isEqualTo(subnets.keySet());
          truth
              .subnets()
              .forEach(
                  (name, subnet) ->
                      assertThat(subnet)
                          .as(name)
                          .startsWith(name.equals("shop") ? RandomCluster.SHOP : "100.80."));
          assertThat(truth.overlay("swarmwright-reserved-10-0-0-0-16").path("Driver").asText())
              .isEqualTo("overlay");
          assertThat(truth.state()).isEqualTo(before);
          truth.assertHealthy();
        },
        () -> {
          assertThat(truth.subnets()).isEqualTo(subnets);
          assertThat(truth.state()).isEqualTo(before);
          truth.assertHealthy();
        });
  }

  /** Unless the run {@code movesBridges}, each daemon restarts for the swarm's pool alone. */
  static Trial ofThePool(FakeSwarm swarm, boolean movesBridges) {
    swarm.keepStateFiles();
    swarm.settle();
    FakeTruth truth = new FakeTruth(swarm);
    String args =
        "{move_default_pool: true, pool: ['100.80.0.0/16'], reserved_subnets: ['10.0.0.0/8'"
            + (movesBridges ? ", '172.16.0.0/12']}" : "]}");
    JsonNode back =
        new FakeEngine(swarm).check(1, "swarm_renumber", args).changed().json().path("way_back");
    BiFunction<String, Integer, Runnable> everyNodeHas =
        (pool, records) ->
            () -> {
              for (int node = 1; node <= swarm.size(); node++) {
                assertThat(swarm.node(node).stateFile.pool()).isEqualTo(pool);
                assertThat(swarm.node(node).stateFile.path())
                    .content()
                    .doesNotContain("Swarmwright");
              }
              assertThat(swarm.get(1, "/configs")).hasSize(records);
              assertThat(swarm.get(1, "/networks").toString()).doesNotContain("swarmwright");
              truth.assertHealthy();
            };
    return new Trial(
        swarm,
        "swarm_renumber",
        1,
        1,
        args,
        Optional.of("{apply_plan: " + back + "}"),
        everyNodeHas.apply("100.80.0.0/17", 1),
        everyNodeHas.apply("10.0.0.0/8", 0));
  }
}

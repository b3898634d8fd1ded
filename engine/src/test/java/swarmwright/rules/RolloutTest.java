package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeEngine;
import swarmwright.lab.Answer;

/** A job in several runs, with the operator's own tasks between its nodes. */
class RolloutTest extends InARollout {
  private static final String HOOKS = "before_node: '/out.yml', after_node: '/in.yml'";

  @BeforeEach
  void deploy() {
    deploy(4, 1);
  }

  private static String apply(JsonNode plan, String more) {
    return request(args("apply_plan: " + plan, more), "");
  }

  @Test
  void aCanaryIsRebuiltAloneAndTheSwarmsNetworksMoveWithTheLastNode() {
    Answer canary = play(job("only_nodes: ['n3']", "")).changed();
    assertThat(moved()).containsExactly(3);
    assertThat(canary.warnings()).contains("leaves nodes n2, n4 and n1 to a later one");
    assertThat(canary.json().path("remaining").toString())
        .contains("n2", "ingress")
        .doesNotContain("n3");
    assertIntact();
    play(job("only_nodes: ['n3']", "")).unchanged();

    play(job("max_nodes: 2", "")).changed();
    assertThat(moved()).containsExactly(2, 3, 4);
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);

    assertThat(play(job("max_nodes: 2", "")).changed().json().path("remaining")).isEmpty();
    assertAllMoved();
    play(job("max_nodes: 2", "")).unchanged();
  }

  @Test
  void aSavedPlanHasTheWholeJobAndIsAppliedInParts() {
    JsonNode plan =
        engine.check(1, FakeEngine.ROLE, job("max_nodes: 1", "")).json().path("saved_plan");
    play(apply(plan, "only_nodes: 'n4'")).changed();
    assertThat(moved()).containsExactly(4);
    play(apply(plan, "max_nodes: '3'")).changed();
    assertAllMoved();
  }

  @Test
  void oneWayBackUndoesEveryRunOfAJob() {
    JsonNode back = play(job("max_nodes: 2", "")).json().path("way_back");
    String made = back.path("made_at").asText();
    cli.overlay("later", "10.0.7.0/24");
    old = new TreeMap<>(old);
    old.put("later", "10.0.7.0/24");
    for (int run = 0; run < 2; run++) {
      back =
          play(job("max_nodes: 1, earlier_way_back: " + back, ""))
              .changed()
              .json()
              .path("way_back");
    }
    assertAllMoved();
    assertThat(back.path("made_at").asText()).isEqualTo(made);
    play(apply(back, "")).changed();
    assertThat(truth.subnets()).isEqualTo(old);
    assertIntact();
  }

  @Test
  void theWayBackOfAFinishedJobIsNotJoinedWithThatOfTheNext() {
    JsonNode first = play(job("", "")).json().path("way_back");
    Map<String, String> between = truth.subnets();
    String next =
        "{reserved_subnets: ['100.80.0.0/16'], pool: ['100.90.0.0/16'], strategy: 'stop',"
            + " earlier_way_back: "
            + first
            + "}";
    play(apply(play(request(next, "")).changed().json().path("way_back"), "")).changed();
    assertThat(truth.subnets()).isEqualTo(between);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "only_nodes: ['n22'] | | Did you mean",
        "max_nodes: 0 | | at least 1",
        "exclude: ['shp'] | | shop",
        "exclude: ['docker0'] | | swarm_network_only_nodes",
        " | max_unavailable: 'half' | such as 25%",
        " | max_unavailable: '0' | such as 4",
        " | max_unavailable: '150%' | such as 4"
      })
  void aValueThatCannotBeMeantIsRefused(String goal, String role, String words) {
    assertRefused(
        1,
        FakeEngine.ROLE,
        job(Objects.toString(goal, ""), Objects.toString(role, "")),
        "invalid_setting",
        words);
  }

  @Test
  void aPlayThatLacksNodesIsToldOfTheWaysToWorkOnAFew() {
    String limited = job("", "").replaceFirst("^\\{", "{hosts: [1, 2], ");
    assertRefused(
        1,
        FakeEngine.ROLE,
        limited,
        "hosts_missing",
        "--limit",
        "swarm_network_only_nodes",
        "swarm_network_before_node");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop", "ingress", "lan"})
  void anExcludedNetworkStaysUntilItIsExcludedNoMore(String name) {
    cli.bridge(2, "lan", "172.20.0.0/24");
    String exclude = "exclude: ['" + name + "']";
    JsonNode plan = engine.check(1, FakeEngine.ROLE, job(exclude, "")).json().path("saved_plan");
    play(apply(plan, "")).changed();
    assertThat(truth.subnets().entrySet())
        .filteredOn(each -> !each.getValue().startsWith("100.80."))
        .singleElement()
        .satisfies(left -> assertThat(left.getKey()).contains(name));
    play(job(exclude, "")).unchanged();
    play(job("", "")).changed();
    assertAllMoved();
  }

  @Test
  void aNetworkCanBeExcludedFromAPlanThatIsSavedAlready() {
    JsonNode plan = engine.check(1, FakeEngine.ROLE, job("", "")).json().path("saved_plan");
    play(apply(plan, "exclude: 'shop'")).changed();
    assertThat(truth.subnets()).containsEntry("shop", "10.0.1.0/24");
    assertThat(moved()).hasSize(4);
  }

  @Test
  void theHooksRunBeforeEachDrainAndAfterEachNodeIsBackInService() {
    List<String> seen = new ArrayList<>();
    engine.hook =
        host -> seen.add(host + " " + moved().size() + " " + drained() + " " + truth.journals());
    Answer answer = play(job("", HOOKS)).changed();
    assertThat(seen)
        .containsExactly(
            "n2 0 [] []",
            "n2 1 [] []",
            "n3 1 [] []",
            "n3 2 [] []",
            "n4 2 [] []",
            "n4 3 [] []",
            "n1 3 [] []",
            "n1 4 [] []");
    assertThat(answer.json().path("hooks").findValuesAsText("file"))
        .hasSize(8)
        .startsWith("/out.yml", "/in.yml");
    assertAllMoved();
  }

  @ParameterizedTest
  @CsvSource({"3, before_node, 1", "4, after_node, 2"})
  void aHookThatFailsStopsTheRunCleanly(int failing, String hook, int rebuilt) {
    AtomicInteger calls = new AtomicInteger();
    engine.hook = host -> calls.incrementAndGet() != failing;
    play(job("", HOOKS)).failed("hook_failed", hook + " on n3", "every node is ready and active");
    assertThat(moved()).hasSize(rebuilt);
    assertIntact();
    play(job("", HOOKS)).changed();
    assertAllMoved();
  }

  @Test
  void aFailureBetweenTheHooksSaysThatTheSecondHasNotRun() {
    engine.hook =
        host -> {
          if (host.equals("n3")) {
            takeDown(3);
          }
          return true;
        };
    assertThat(play(job("", HOOKS)).msg()).contains("The tasks of after_node have not run on n3.");
  }

  @Test
  void theNodeThatWasDrainedLastGetsTasksAgain() {
    cli.service("many", 8);
    cli.service("single", 1);
    cli.service(
        "store",
        2,
        "TaskTemplate: {ContainerSpec: {Image: 'db', Mounts: [{Type: 'volume', Source: 'data',"
            + " Target: '/data'}]}}");
    String goal = "rebalance: true, accept: ['downtime:store']";
    Answer answer = play(job(goal, "")).changed();
    assertThat(truth.runningOn("many")).containsExactly(1, 1, 2, 2, 3, 3, 4, 4);
    assertThat(answer.json().path("summary").toString())
        .contains("Spread the tasks of", "many")
        .doesNotContain("single", "store\"");
    assertThat(truth.deafToPorts("many")).isEmpty();
    play(job(goal, "")).unchanged();
  }
}

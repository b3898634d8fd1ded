package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeEngine.ROLE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.fake.FakeEngine;

/** A plan that was reviewed binds. */
class SavedPlanTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_renumber";

  private ObjectNode plan;

  @BeforeEach
  void save() {
    cli.overlay("shop", "10.0.1.0/24");
    plan =
        (ObjectNode) engine.check(1, MODULE, args(RenumberTest.RANGES)).json().path("saved_plan");
  }

  private void assertInvalid(Object content, String cause) {
    FakeEngine own = new FakeEngine(swarm);
    String variables = args("plan_file: 'plan.json'", "renumber: {apply_plan: " + content + "}");
    assertThat(own.run(1, ROLE, variables).refused("invalid_option").msg())
        .startsWith("The file plan.json")
        .contains(cause);
    assertThat(own.writes()).isEmpty();
  }

  private ObjectNode edited(Consumer<ObjectNode> edit) {
    ObjectNode copy = plan.deepCopy();
    edit.accept(copy);
    return copy;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"Options: {tuning: 'on'}", "Internal: true", "Attachable: true", "Labels: {a: 'b'}"})
  void aNetworkThatWasMadeAgainWithOtherSettingsMakesItStale(String settings) {
    cli.send(1, "DELETE /networks/shop", "{}");
    cli.overlay("shop", "10.0.1.0/24", settings);
    assertRefused(1, MODULE, args("apply_plan: " + plan), "stale_plan", "Network shop");
  }

  @Test
  void aServiceThatHasTakenAnothersPlaceAmongManyMakesItStale() {
    IntStream.range(0, 9).forEach(i -> cli.service("app" + i, 1, on("shop")));
    Object saved =
        engine
            .check(1, MODULE, args(RenumberTest.RANGES, "strategy: 'stop'"))
            .json()
            .path("saved_plan");
    cli.send(1, "DELETE /services/app8", "{}");
    cli.service("zebra", 1, on("shop"));
    swarm.settle();
    assertRefused(1, MODULE, args("apply_plan: " + saved), "stale_plan", "interrupts zebra");
  }

  @Test
  void aLookAlikeSwarmIsRefused() {
    form(3, 0);
    String init = "{AdvertiseAddr: '127.0.0.1'}";
    cli.send(1, "POST /swarm/init", init);
    cli.send(1, "POST /swarm/leave?force=true", "{}");
    cli.send(1, "POST /swarm/init", init);
    engine
        .check(1, MODULE, args("apply_plan: " + plan, "nodes: []"))
        .refused("stale_plan", "made for the swarm swarm1");
  }

  @Test
  void aFileWithNoPlanIsRefusedByName() {
    assertInvalid("''", "is empty");
    assertInvalid("' '", "is empty");
    assertInvalid("'{\"format\": 1, \"made_'", "not valid JSON");
    assertInvalid("[]", "must be a mapping");
    assertInvalid("{}", "format");
  }

  @Test
  void anEditIsRefusedWithItsCause() {
    assertInvalid(edited(copy -> copy.putArray("nodes")), "its nodes lack");
    assertInvalid(plan.toString().replace("100.80.", "junk"), "is not a subnet");
    assertInvalid(plan.toString().replace("100.80.", "100.81."), "has been edited");
    assertInvalid(edited(copy -> copy.putArray("steps")), "has been edited");
    assertInvalid(edited(copy -> copy.withArray("networks").remove(0)), "has been edited");
  }

  @Test
  void theWordsOfItsStepsDoNotCount() {
    ObjectNode reworded = edited(copy -> copy.remove("checksum"));
    reworded.path("steps").forEach(step -> ((ObjectNode) step).put("step", "Other words"));
    engine.run(1, MODULE, args("apply_plan: " + reworded)).changed();
    assertThat(ingressSubnet()).startsWith("100.80.");
  }
}

package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeEngine.Fault.KILL_AFTER;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeEngine;

/** A detour whose services have begun to return, and must then leave the new network again. */
class DetourTurnsBackTest extends WithClients {
  private static final String ABORT = args(AbortTest.ABORT);
  private static final String UPDATE = "POST /services/site/update";

  @ParameterizedTest
  @ValueSource(ints = {40, 46, 52, 58, 64, 70, 76})
  void anAbortKeepsEveryPortAfterAKillAtAnyWrite(int write) {
    deploy();
    watched()
        .fault(KILL_AFTER, FakeEngine.WRITE, write)
        .runUntilKilled(1, INGRESS, moveIngress("detour"));

    watched().run(1, FakeEngine.ROLE, ABORT).changed();

    assertThat(unserved).isEmpty();
    assertIntact();
  }

  /** The third update of the service is its return, which waits half-way. */
  private void killHalfWayBack() {
    watched().fault(KILL_AFTER, UPDATE, 3).runUntilKilled(1, INGRESS, moveIngress("detour"));
    swarm.settle();
  }

  @Test
  void soDoesOneOfAServiceThatIsHalfWayBack() {
    deploy();
    String old = ingressSubnet();
    killHalfWayBack();

    watched().run(1, FakeEngine.ROLE, ABORT).changed();

    assertThat(unserved).isEmpty();
    assertThat(ingressSubnet()).isEqualTo(old);
    assertIntact();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void soDoesOneThatIsKilledItself(int update) {
    deploy();
    killHalfWayBack();
    watched().fault(KILL_AFTER, UPDATE, update).runUntilKilled(1, FakeEngine.ROLE, ABORT);
    swarm.settle();

    watched().run(1, FakeEngine.ROLE, ABORT).changed();

    assertThat(unserved).isEmpty();
    assertIntact();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          5 | {}
          3 | {TaskTemplate: {Placement: {MaxReplicas: 1}}}
          3 | {Mode: {Global: {}}}
          """)
  void soDoesARunToAnotherSubnet(int tasks, String keys) {
    deployWith("odd", tasks, keys.substring(1, keys.length() - 1));
    killHalfWayBack();

    watched().run(1, INGRESS, moveIngress("detour").replace(NEW_INGRESS, "10.77.0.0/24")).changed();

    assertThat(unserved).isEmpty();
    assertThat(ingressSubnet()).isEqualTo("10.77.0.0/24");
    assertIntact();
  }

  @Test
  void soDoesTheUndoOfAServiceThatFailsOnTheNewNetwork() {
    deploy();
    FakeEngine run = watched();
    run.after(UPDATE, 3, () -> swarm.workload("site").fail("network sandbox join failed"));
    run.before("DELETE /networks/", 2, () -> swarm.workload("site").heal());

    run.run(1, INGRESS, moveIngress("detour")).failed("rolled_back");

    assertThat(unserved).isEmpty();
    assertIntact();
  }

  @Test
  void aServiceThatFailsByItselfKeepsItsOldHalfBehindTheDetour() {
    deploy();
    FakeEngine run = watched();
    run.after(UPDATE, 3, () -> swarm.workload("site").fail("no such file"));

    run.run(1, INGRESS, moveIngress("detour"))
        .failed("unfinished", "new tasks run", "service site (1 of 2)");
    swarm.workload("site").heal();
    watched().run(1, INGRESS, moveIngress("detour")).changed();

    assertThat(unserved).isEmpty();
    assertIntact();
  }

  @Test
  void anAbortLeavesAMeshThatIsClosedFromOutside() {
    deploy();
    stopAtAMeshThatIsClosedOnNode2();

    FakeEngine abort = watched();
    abort.before("DELETE /networks/", 1, () -> swarm.node(2).dropForwarded(isOnDetour -> false));
    abort.run(1, FakeEngine.ROLE, ABORT).changed();

    assertThat(unserved).isEmpty();
    assertIntact();
  }
}

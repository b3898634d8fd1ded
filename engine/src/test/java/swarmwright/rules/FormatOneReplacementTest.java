package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.fake.FakeEngine;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;

/** A replacement that release 0.1.0 left at any step is finished or undone, on any manager. */
class FormatOneReplacementTest extends OnAFakeSwarm {
  private static final String NO_PORTS = "EndpointSpec: {}";
  private static final String PORTS =
      "EndpointSpec: {Ports: [{Protocol: 'tcp', TargetPort: 80, PublishedPort: 8080, PublishMode:"
          + " 'ingress'}, {Protocol: 'tcp', TargetPort: 81, %s PublishMode: 'ingress'}]}";

  private FormatOne old;

  @BeforeEach
  void formASwarm() {
    form(3, 2);
    old = new FormatOne(cli);
  }

  static Stream<Arguments> fourSteps() {
    return FormatOne.cuts(4);
  }

  static Stream<Arguments> sevenSteps() {
    return FormatOne.cuts(7);
  }

  private Runnable remove(String network) {
    return () -> cli.send(1, "DELETE /networks/" + network, "{}");
  }

  private void createIngress() {
    cli.overlay("ingress", NEW_INGRESS, "Ingress: true");
  }

  private void assertIngressConverges(boolean undo) {
    Answer answer = engine.run(2, "swarm_ingress", undo ? args(subnetKey(OLD_INGRESS)) : "{}");
    assertThat(answer.changed().json().has("unfinished")).isTrue();
    assertThat(ingressSubnet()).isEqualTo(undo ? OLD_INGRESS : NEW_INGRESS);
    assertIntact();
  }

  @ParameterizedTest
  @MethodSource("sevenSteps")
  void aStoppedServiceGetsItsReplicasAndItsPickedPortBack(int done, boolean undo) {
    String pinned = PORTS.formatted("PublishedPort: 30007,");
    cli.service(
        "web",
        2,
        pinned,
        "UpdateConfig: {Parallelism: 1, Delay: 10000000000, FailureAction: 'pause', Order:"
            + " 'stop-first'}");
    // The second update leaves nothing of the first spec to roll back to.
    for (int i = 0; i < 2; i++) {
      cli.editService("web", spec -> spec.setAll(TestJson.object(args(PORTS.formatted("")))));
    }
    swarm.pass(Duration.ofSeconds(15));
    remember();
    old.storeInSwarm(FormatOne.sample("replace-network"));
    old.replay(
        done,
        old.update("web", "stopping", "Mode: {Replicated: {Replicas: 0}}"),
        old.update("web", "detached", NO_PORTS),
        remove("ingress"),
        this::createIngress,
        () -> cli.label(3, "swarmwright.nudge", "true"),
        old.update(
            "web",
            "pinned",
            pinned,
            "TaskTemplate: {Networks: [{Target: 'bridge', DriverOpts: {'swarmwright.state':"
                + " 'pinned'}}]}"),
        old.update(
            "web",
            "attached",
            PORTS.formatted(""),
            "TaskTemplate: {Networks: []}",
            "Mode: {Replicated: {Replicas: 2}}"));
    assertIngressConverges(undo);
  }

  @ParameterizedTest
  @MethodSource("fourSteps")
  void aStoppedGlobalServiceLosesTheConstraintThatStoppedIt(int done, boolean undo) {
    cli.service("agent", 0, port(8080), "Mode: {Global: {}}");
    remember();
    old.storeInSwarm(FormatOne.sample("replace-ingress-global"));
    old.replay(
        done,
        old.update("agent", "stopping", constraint("node.id==swarmwright-stopped")),
        old.update("agent", "detached", NO_PORTS),
        remove("ingress"),
        this::createIngress);
    assertIngressConverges(undo);
  }

  @ParameterizedTest
  @MethodSource("fourSteps")
  void aRollingServiceGetsItsAliasAndItsOwnUpdatePolicyBack(int done, boolean undo) {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("api", 2, on("shop"));
    remember();
    old.storeInSwarm(FormatOne.sample("replace-overlay-rolling"));
    old.replay(
        done,
        old.update(
            "api",
            "detached",
            "TaskTemplate: {Networks: []}",
            "UpdateConfig: {Parallelism: 1, FailureAction: 'pause', Monitor: 5000000001, Order:"
                + " 'start-first'}"),
        remove("shop"),
        () -> cli.overlay("shop", "10.61.0.0/24"),
        old.update("api", "attached", on("shop")));

    String wanted = undo ? "10.60.0.0/24" : "10.61.0.0/24";
    engine
        .run(2, "docker_network", args("name: 'shop', strategy: 'rolling'", poolKey(wanted)))
        .changed();
    assertThat(subnet(truth.overlay("shop"))).isEqualTo(wanted);
    assertIntact();
  }

  @Test
  void anAmendmentInTheLabelCountsInsteadOfTheData() {
    cli.service("agent", 0, port(8080), "Mode: {Global: {}}");
    remember();
    ObjectNode amended = FormatOne.sample("replace-ingress-global");
    ObjectNode first = amended.deepCopy();
    first.withObjectProperty("work").putArray("services");
    old.storeInSwarm(first, Map.of("swarmwright.amended", amended.toString()));
    old.replay(
        1, old.update("agent", "detached", NO_PORTS, constraint("node.id==swarmwright-stopped")));
    assertIngressConverges(false);
  }

  @Test
  void aFormatThatNoReleaseKnowsIsLeftAlone() {
    old.storeInSwarm(FormatOne.sample("replace-network").put("format", 99));
    assertRefused(1, "swarm_ingress", args(subnetKey(NEW_INGRESS)), "journal_unusable");
  }

  @Test
  void anAbortBringsTheOldIngressNetworkBack() {
    remember();
    old.storeInSwarm(FormatOne.sample("replace-network"));
    cli.send(1, "DELETE /networks/ingress", "{}");
    swarm.settle();
    createIngress();
    engine.run(1, FakeEngine.ROLE, args(AbortTest.ABORT)).changed();
    assertThat(ingressSubnet()).isEqualTo(OLD_INGRESS);
    assertIntact();
  }
}

package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.fake.FakeEngine;

/** A rebuild of node 2's bridge that release 0.1.0 left at any step is finished or undone. */
class FormatOneRebuildTest extends OnAFakeSwarm {
  private static final String TARGET = "10.41.0.0/24";

  private FormatOne old;

  private void deploy(int managers) {
    form(3, managers);
    old = new FormatOne(cli);
    cli.service("web", 2, port(8080));
    cli.label(2, "zone", "b");
    cli.container(2, "tool", "bridge");
    remember();
  }

  static Stream<Arguments> nineSteps() {
    return FormatOne.cuts(9);
  }

  /** The sample, with the IDs and addresses that this swarm has in their place. */
  private JsonNode nodeJournal(String name) {
    ObjectNode journal = FormatOne.sample(name);
    ObjectNode work = journal.withObjectProperty("work");
    work.set("doomed_id", truth.gwbridge(2).path("Id"));
    work.putObject("containers").put(truth.container(2, "tool").path("Id").asText(), "tool");
    work.putArray("managers").add("198.18.0.1:2377");
    return journal;
  }

  private Runnable send(int node, String request) {
    return () -> cli.send(node, request, "{}");
  }

  private void removeBridge() {
    cli.breakBridge(2);
    cli.send(2, "DELETE /networks/docker_gwbridge", "{}");
  }

  private void createBridge() {
    cli.bridge(2, "docker_gwbridge", TARGET, "Options: " + truth.gwbridge(1).path("Options"));
  }

  /** A node's journal that the swarm never had is void, as is one whose rebuild was put back. */
  private void assertConverges(int done, boolean undo) {
    // Every other undo is an abort.
    (undo && done % 2 == 1
            ? engine.run(1, FakeEngine.ROLE, args(AbortTest.ABORT))
            : engine.run(
                2, "swarm_gwbridge", args(managerKey(1), undo ? subnetKey(OLD_BRIDGE) : "")))
        .changed();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(undo || done == 0 ? OLD_BRIDGE : TARGET);
    assertIntact();
  }

  @ParameterizedTest
  @MethodSource("nineSteps")
  void aManagerThatWasToRestartEndsInService(int done, boolean undo) {
    deploy(3);
    old.storeOnNode(2, nodeJournal("gwbridge-restart-node"));
    old.replay(
        done,
        () -> old.storeInSwarm(FormatOne.sample("gwbridge-restart-cluster")),
        () -> cli.availability(2, "drain"),
        send(2, "POST /containers/tool/stop"),
        this::removeBridge,
        this::createBridge,
        swarm.node(2)::stop,
        swarm.node(2)::start,
        () -> cli.availability(2, "active"),
        send(1, "DELETE /configs/swarmwright-journal"));
    assertConverges(done, undo);
  }

  @ParameterizedTest
  @MethodSource("nineSteps")
  void aWorkerThatWasToRejoinEndsInServiceWithItsLabels(int done, boolean undo) {
    deploy(1);
    old.storeOnNode(2, nodeJournal("gwbridge-node"));
    old.replay(
        done,
        () -> old.storeInSwarm(FormatOne.sample("gwbridge-cluster")),
        () -> cli.availability(2, "drain"),
        send(2, "POST /containers/tool/stop"),
        send(2, "POST /swarm/leave"),
        send(2, "DELETE /networks/docker_gwbridge"),
        this::createBridge,
        () ->
            cli.send(
                2,
                "POST /swarm/join",
                "{RemoteAddrs: ['198.18.0.1:2377'], Availability: 'drain', JoinToken: '%s'}"
                    .formatted(swarm.joinToken("worker"))),
        () -> cli.label(2, "zone", "b"),
        send(1, "DELETE /nodes/node2?force=true"));
    assertConverges(done, undo);
  }

  @Test
  void aNodeThatOnlyTheSwarmsJournalKnowsOfDoesNotStayDrained() {
    deploy(3);
    old.storeInSwarm(FormatOne.sample("gwbridge-restart-cluster"));
    cli.availability(2, "drain");
    engine.run(2, "swarm_gwbridge", "{restart_containers: true}").changed();
    assertThat(subnet(truth.gwbridge(2))).isEqualTo(OLD_BRIDGE);
    assertIntact();
  }
}

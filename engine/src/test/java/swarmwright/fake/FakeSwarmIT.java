package swarmwright.fake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;
import swarmwright.platform.Time;

/** Puts the same requests to the fake and to a real swarm, and compares what follows. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FakeSwarmIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  @Test
  @Order(1)
  void theFakeBehavesAsDockerDoesInAllThatTheEngineReliesOn() {
    assertAlike(FakeSwarmIT::observe);
  }

  @Test
  @Order(2)
  @Tag("matrix")
  void itLosesAndRegainsQuorumAsDockerDoes() {
    lab.up();
    assertAlike(probe -> new MembershipProbe(probe).observeQuorum());
  }

  private static void assertAlike(Consumer<Probe> observation) {
    Probe fake = new OnTheFake();
    Probe real = new InTheLab();
    observation.accept(fake);
    Lab.eventually(new Truth(lab)::assertMeshed);
    observation.accept(real);
    assertThat(fake.seen).containsAllEntriesOf(real.seen).hasSameSizeAs(real.seen);
  }

  private static void observe(Probe probe) {
    NetworkProbe networks = new NetworkProbe(probe);
    networks.observeOverlays();
    networks.observeBridges();
    new SchedulerProbe(probe).observe();
    new IngressProbe(probe).observe();
    networks.observeRestart();
    new MembershipProbe(probe).observe();
  }

  private static final class OnTheFake extends Probe {
    private final FakeSwarm swarm = new FakeSwarm(2, 1);

    OnTheFake() {
      swarm.workload("once").exit();
      swarm
          .workload("db")
          .failWhile(
              () -> new FakeTruth(swarm).service("db").path("Spec").toString().contains("/missing"),
              "no such file");
    }

    @Override
    FakeSwarm.Reply call(int node, String request, JsonNode body) {
      return swarm.handle(node, request, body);
    }

    @Override
    void pause(Duration duration) {
      swarm.pass(duration);
    }

    @Override
    void restart(int node) {
      swarm.node(node).restart();
    }

    @Override
    void autolock() {
      swarm.autolock();
    }

    @Override
    String image() {
      return "app";
    }
  }

  private static final class InTheLab extends Probe {
    @Override
    FakeSwarm.Reply call(int node, String request, JsonNode body) {
      String[] words = request.split(" ", -1);
      String out =
          Exec.start(
                  List.of(
                      "curl",
                      "-sS",
                      "--max-time",
                      "40",
                      "-w",
                      "%{http_code}",
                      "--unix-socket",
                      lab.host(node).substring("unix://".length()),
                      "-X",
                      words[0],
                      "-H",
                      "Content-Type: application/json",
                      "-d",
                      body.isEmpty() ? "" : body.toString(),
                      "http://localhost" + words[1]),
                  Map.of(),
                  "")
              .await()
              .checked();
      return new FakeSwarm.Reply(
          Integer.parseInt(out.substring(out.length() - 3)),
          TestJson.parse(out.substring(0, out.length() - 3)));
    }

    @Override
    void pause(Duration duration) {
      Time.SYSTEM.sleep(duration);
    }

    @Override
    void restart(int node) {
      lab.run("restart", "" + node);
    }

    @Override
    void autolock() {
      lab.docker(1, "swarm update --autolock");
    }

    @Override
    String image() {
      return lab.image();
    }
  }
}

package swarmwright.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;
import swarmwright.lab.Wiretap;
import swarmwright.lab.Wiretap.Moment;

/** SIGKILL before and after every kind of write, each followed by a run on another manager. */
class KillIT {
  @RegisterExtension static final Lab lab = new Lab(2, 2);

  private static final String SERVICE_UPDATE = "POST /services/";
  private static final AtomicInteger NEXT = new AtomicInteger(100);

  private static JsonNode before;

  private final Truth truth = new Truth(lab);
  private final String subnet = "10." + NEXT.incrementAndGet() + ".0.0/24";

  @BeforeAll
  static void deploy() {
    lab.service("web", "-p 8080:80 -p 81 -e PASSWORD=hunter2");
    new Truth(lab).awaitRunning(1);
    before = new Truth(lab).state();
  }

  static Stream<Arguments> writes() {
    return Stream.of(Moment.values())
        .flatMap(
            moment ->
                Stream.of(
                    Arguments.of(moment, "journal", "POST /configs/create", 1),
                    Arguments.of(moment, "stop", SERVICE_UPDATE, 1),
                    Arguments.of(moment, "detach", SERVICE_UPDATE, 2),
                    Arguments.of(moment, "delete", "DELETE /networks/", 1),
                    Arguments.of(moment, "create", "POST /networks/create", 1),
                    Arguments.of(moment, "nudge", "POST /nodes/", 1),
                    Arguments.of(moment, "pin", SERVICE_UPDATE, 3),
                    Arguments.of(moment, "attach", SERVICE_UPDATE, 4),
                    Arguments.of(moment, "settle", SERVICE_UPDATE, 5),
                    Arguments.of(moment, "seal", SERVICE_UPDATE, 6),
                    Arguments.of(moment, "close", "DELETE /configs/", 1)));
  }

  private void kill(Moment moment, String write, int nth) throws IOException {
    try (Wiretap tap = new Wiretap(lab, 1)) {
      tap.kill(
          lab,
          1,
          "swarm_ingress",
          "{subnet: '" + subnet + "', strategy: 'stop', docker_host: '" + tap.host() + "'}",
          moment,
          write,
          nth);
    }
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("writes")
  @Tag("matrix")
  void theSameRequestFinishesTheJob(Moment moment, String step, String write, int nth)
      throws IOException {
    kill(moment, write, nth);
    Answer again =
        lab.engine(
            2, "swarm_ingress", "{subnet: '" + subnet + "', strategy: 'stop', wait_timeout: 40}");
    assertThat(again.status()).as("%s: %s", step, again).isZero();
    assertThat(again.warnings()).doesNotContain("redeployed");
    truth.assertMoved(subnet, before, 1);
  }

  @Test
  void checkModeReportsUnfinishedWorkAndTheOldSettingsUndoIt() throws IOException {
    String old = truth.ingressSubnet();
    kill(Moment.AFTER, "POST /networks/create", 1);
    assertThat(lab.docker(1, "config inspect --pretty swarmwright-journal"))
        .contains("\"format\":2", "web")
        .doesNotContain("hunter2");

    Answer check = lab.check(2, "swarm_ingress", "{subnet: '" + subnet + "'}").changed();
    assertThat(check.json().path("unfinished").asText())
        .contains("replace the ingress network", "through n1");

    lab.engine(2, "swarm_ingress", "{subnet: '" + old + "'}").changed();
    truth.assertMoved(old, before, 1);
  }
}

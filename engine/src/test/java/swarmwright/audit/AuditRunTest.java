package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditRunTest {
  private static final List<String> HOSTS = List.of("n1", "n2", "n3");
  private static final AuditRun WHOLE = new AuditRun(List.of("n1"), Map.of("n1", true), Map.of());
  private static final List<Map<String, Object>> SEEN =
      List.of(
          finding(Fault.GHOST_NETWORK, "ghost"),
          finding(Fault.MISSING_NODE, "missing"),
          finding(Fault.NODE_DOWN, "down"));

  @Test
  void aManagerJudgesAndTheOtherHostsThatWereReadAreItsWitnesses() {
    AuditRun run = new AuditRun(HOSTS, Map.of("n2", false, "n3", true), Map.of());
    assertThat(run.judge()).contains("n3");
    assertThat(run.witnesses()).containsExactly("n2");
  }

  @Test
  void withoutAManagerTheFirstHostThatWasReadJudges() {
    assertThat(new AuditRun(HOSTS, Map.of("n2", false, "n3", false), Map.of()).judge())
        .contains("n2");
  }

  @Test
  void aHostThatWasNotReadIsAnErrorBeforeAllOthers() {
    AuditRun run = new AuditRun(HOSTS, Map.of("n1", true, "n3", false), Map.of("n2", "No route\n"));
    List<Map<String, Object>> findings = run.findings(SEEN, Optional.empty());
    assertThat(findings.get(0))
        .containsEntry("code", "node_unreachable")
        .containsEntry("severity", "error")
        .containsEntry("nodes", List.of("n2"))
        .containsEntry("msg", "n2 could not be read: No route.");
    assertThat(findings.subList(1, findings.size())).isEqualTo(SEEN);
  }

  @Test
  void whatMayPassCountsOnlyIfBothLooksShowIt() {
    assertThat(AuditRun.doubtful(SEEN))
        .containsExactly("ghost_network:ghost", "missing_node:missing");
    assertThat(WHOLE.findings(SEEN, Optional.of(List.of("missing_node:missing", "no_quorum:gone"))))
        .containsExactly(SEEN.get(1), SEEN.get(2));
  }

  @ParameterizedTest
  @CsvSource({"NEVER, ''", "ERROR, ghost. missing.", "WARNING, ghost. missing. down."})
  void aFindingFailsTheAuditFromTheThresholdUp(AuditRun.Threshold threshold, String messages) {
    assertThat(String.join(" ", threshold.failures(SEEN))).isEqualTo(messages);
  }

  private static Map<String, Object> finding(Fault fault, String subject) {
    return new Finding(fault, subject, List.of(), subject, "Mend it").describe();
  }
}

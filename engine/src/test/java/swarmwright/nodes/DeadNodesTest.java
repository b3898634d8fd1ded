package swarmwright.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.docker.Availability;
import swarmwright.docker.Node;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.NodeStatus;
import swarmwright.docker.Resources;
import swarmwright.docker.Role;
import swarmwright.json.Word;

class DeadNodesTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  private static final Duration HOUR = Duration.ofHours(1);

  @ParameterizedTest
  @CsvSource({
    "down, web, 3600, true", "down, web, 3599, false", "down, '', 3600, true",
        "down, web, -5, false",
    "unknown, web, 9999, false", "unknown, '', 9999, true", "disconnected, web, 9999, false",
        "ready, web, 9999, false"
  })
  void onlyAnOldRecordThatIsDownOrNeverRegisteredIsDead(
      String state, String hostname, int age, boolean isDead) {
    assertThat(dead(HOUR, node("a", hostname, state, age, "", false))).hasSize(isDead ? 1 : 0);
  }

  @Test
  void aNodeThatIsJoiningNowIsSparedWhateverTheAge() {
    assertThat(dead(Duration.ZERO, node("a", "", "unknown", 5, "", false))).isEmpty();
  }

  @Test
  void aSharedHostnameProvesNothing() {
    assertThat(
            dead(
                HOUR,
                node("a", "web", "ready", 9999, "", false),
                node("b", "web", "down", 10, "", false)))
        .isEmpty();
  }

  @Test
  void aManagerThatStillVotesIsSpared() {
    assertThat(
            dead(
                HOUR,
                node("a", "a", "ready", 0, "a:2377", true),
                node("b", "b", "down", 9999, "b:2377", true),
                node("c", "c", "down", 9999, "c:2377", false)))
        .containsExactly("c");
  }

  private static List<String> dead(Duration minAge, Node... nodes) {
    return DeadNodes.judge(List.of(nodes), NOW, minAge).stream()
        .filter(DeadNodes.Verdict::isDead)
        .map(verdict -> verdict.node().id())
        .toList();
  }

  private static Node node(
      String id, String hostname, String state, int age, String raft, boolean isReachable) {
    return new Node(
        id,
        1,
        new NodeSpec(
            "", raft.isEmpty() ? Role.WORKER : Role.MANAGER, Availability.ACTIVE, Map.of()),
        hostname,
        Word.of(state, NodeStatus.UNKNOWN),
        "192.0.2.1",
        raft,
        isReachable,
        false,
        "linux",
        "x86_64",
        Map.of(),
        Resources.NONE,
        NOW.minusSeconds(age),
        hostname,
        false);
  }
}

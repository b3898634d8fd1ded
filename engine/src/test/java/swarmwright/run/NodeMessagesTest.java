package swarmwright.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NodeMessagesTest {
  private static List<String> merged(String... sentences) {
    NodeMessages remarks = new NodeMessages();
    List.of(sentences).forEach(each -> remarks.add(List.of("n1", "n10", "db.1", "a$"), each));
    return remarks.merged();
  }

  @Test
  void sentencesThatDifferOnlyInTheirNodeBecomeOne() {
    assertThat(
            merged(
                "On n1, port 80 is shut.", "On n10, port 80 is shut.", "On db.1, port 81 is shut."))
        .containsExactly("On each of n1 and n10, port 80 is shut.", "On db.1, port 81 is shut.");
    assertThat(merged("Node n1 is old. Update node n1.", "Node a$ is old. Update node a$."))
        .containsExactly("Each of n1 and a$ is old. Update that node.");
  }

  @Test
  void aNameInsideAnotherWordIsNoNode() {
    List<String> sentences =
        List.of("Service web-n1 stops.", "Service web-n10 stops.", "See /n1/log.");
    assertThat(merged(sentences.toArray(String[]::new))).isEqualTo(sentences);
  }
}

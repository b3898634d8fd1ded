package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;

/** The findings in an answer, for assertions. */
record Findings(Answer answer) {
  /** An audit from node 1 that also reads every other daemon. */
  static Findings of(Lab lab, String args) {
    return new Findings(
        lab.engine(1, "swarm_network_info", "{nodes: " + lab.hosts() + ", " + args + "}")
            .unchanged());
  }

  static Findings now(Lab lab) {
    return of(lab, "settle_time: 0");
  }

  /** Allows the audit its usual time to let a change settle. */
  static void assertNone(Lab lab) {
    assertThat(of(lab, "debug: false").codes()).isEmpty();
  }

  List<String> codes() {
    return answer.json().path("findings").findValuesAsText("code");
  }

  /** Asserts that one finding of that code has all of {@code words} in its message and remedy. */
  Findings has(String code, String... words) {
    assertThat(answer.json().path("findings"))
        .anySatisfy(
            finding -> {
              assertThat(finding.path("code").asText()).isEqualTo(code);
              assertThat(finding.path("remedy").asText()).isNotBlank();
              assertThat(finding.path("msg").asText() + " " + finding.path("remedy").asText())
                  .contains(words);
            });
    return this;
  }

  Findings only(String code, String... words) {
    assertThat(codes()).as(answer.json().path("findings").toString()).containsOnly(code);
    return has(code, words);
  }

  /** The first entry of a list in the answer that has this name. */
  JsonNode named(String list, String name) {
    return answer
        .json()
        .path(list)
        .valueStream()
        .filter(entry -> entry.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }
}

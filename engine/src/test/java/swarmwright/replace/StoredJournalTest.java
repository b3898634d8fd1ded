package swarmwright.replace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import swarmwright.docker.Documents;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.TestJson;
import swarmwright.plan.Journal;

/** Journals that a release has stored must open in every later one. Never edit these samples. */
class StoredJournalTest {
  private static FakeSwarm swarmWith(String journal) {
    FakeSwarm swarm = new FakeSwarm(2, 1);
    swarm.handle(
        1,
        "POST /services/create",
        TestJson.parse(
            "{Name: 'web', Labels: {'swarmwright.state': 'detached'}, TaskTemplate: {}, Mode:"
                + " {Replicated: {Replicas: 0}}}"));
    swarm.handle(1, "DELETE /networks/net1", TestJson.object("{}"));
    swarm.handle(
        1,
        "POST /configs/create",
        TestJson.object("{Name: 'swarmwright-journal'}")
            .put("Data", Base64.getEncoder().encodeToString(journal.getBytes(UTF_8))));
    return swarm;
  }

  private static String sample() throws IOException {
    return Files.readString(Path.of("src/test/resources/journals/format-1/replace-network.json"));
  }

  @Test
  void formatOneOpensWhole() throws IOException {
    Journal journal = Journal.parse(sample(), "sample");
    assertThat(TestJson.parse(Documents.write(journal.with(journal.work(Replacement.class)))))
        .isEqualTo(TestJson.parse(sample()));
  }

  @Test
  void workInFormatOneIsFinished() throws IOException {
    FakeSwarm swarm = swarmWith(sample());
    assertThat(
            new FakeEngine(swarm)
                .ingress(1, "{}", false)
                .changed()
                .json()
                .at("/ingress/subnet")
                .asText())
        .isEqualTo("10.40.0.0/22");
    assertThat(swarm.get(1, "/services").at("/0/Endpoint/Ports").findValuesAsText("PublishedPort"))
        .containsExactly("8080", "30007");
    assertThat(swarm.get(1, "/tasks")).hasSize(2);
  }

  @Test
  void aLaterFormatOrAStrangersConfigIsLeftAlone() throws IOException {
    new FakeEngine(swarmWith(sample().replace("\"format\": 1", "\"format\": 2")))
        .ingress(1, "{}", false)
        .refused("journal_unusable", "format 2");
    new FakeEngine(swarmWith("hello")).ingress(1, "{}", false).refused("journal_unusable");
  }
}

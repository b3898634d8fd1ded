package swarmwright.gwbridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.docker.Documents;
import swarmwright.lab.TestJson;
import swarmwright.plan.Journal;

/** Journals that a release has stored must open in every later one. Never edit these samples. */
class StoredJournalTest {
  @ParameterizedTest
  @CsvSource({
    "gwbridge-node.json, swarmwright.gwbridge.NodeWork",
    "gwbridge-cluster.json, swarmwright.gwbridge.ClusterWork"
  })
  void formatOneOpensWhole(String file, Class<? extends Record> type) throws IOException {
    String sample = Files.readString(Path.of("src/test/resources/journals/format-1", file));
    Journal journal = Journal.parse(sample, file);
    assertThat(TestJson.parse(Documents.write(journal.with(journal.work(type)))))
        .isEqualTo(TestJson.parse(sample));
  }
}

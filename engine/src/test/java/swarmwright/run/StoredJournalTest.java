package swarmwright.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.json.Documents;
import swarmwright.lab.TestJson;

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

  static Stream<Path> samples() throws IOException {
    return filesIn("journals/format-1").stream();
  }

  private static List<Path> filesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources", folder))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("samples")
  void everyValueOfFormatOneIsReadAndSurvivesBeingStoredAgain(Path file) throws IOException {
    JsonNode sample = TestJson.parse(Files.readString(file));
    Journal journal = Journal.parse(sample.toString(), "sample");
    String again = Documents.write(journal);

    assertThat(Journal.parse(again, "copy")).isEqualTo(journal);
    assertThat(journal.startedBy()).isEqualTo(sample.path("started_by").asText());
    assertThat(values("", TestJson.parse(again).path("change")).toList())
        .containsAll(
            values("", sample.path("work"))
                // Format 1 had these for a service on the ingress network, to say that it had no
                // seat.
                .filter(value -> !value.equals("attachment=null") && !value.equals("position=-1"))
                .toList());
  }

  /** The journals of format 2, and those that a config's label amended. */
  static Stream<JsonNode> ofFormatTwo() throws IOException {
    List<JsonNode> journals = new ArrayList<>();
    for (Path file : filesIn("release-0.2.0/journals")) {
      JsonNode left = TestJson.parse(Files.readString(file));
      journals.addAll(left.findValues("journal"));
      left.findValuesAsText("swarmwright.amended")
          .forEach(text -> journals.add(TestJson.parse(text)));
    }
    for (Path file : filesIn("journals/format-2")) {
      journals.add(TestJson.parse(Files.readString(file)));
    }
    return journals.stream();
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("ofFormatTwo")
  void everyKindAndKeyIsStoredAgainUnderItsReleasedName(JsonNode stored) throws IOException {
    Journal journal = Journal.parse(stored.toString(), "sample");
    assertThat(TestJson.leaves(unpacked(TestJson.parse(journal.text()))))
        .containsAllEntriesOf(TestJson.leaves(unpacked(stored)));
  }

  private static JsonNode unpacked(JsonNode journal) throws IOException {
    if (!journal.has("packed")) {
      return journal;
    }
    byte[] deflated = Base64.getDecoder().decode(journal.path("packed").asText());
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
      return TestJson.parse(new String(in.readAllBytes(), UTF_8));
    }
  }

  /** Each value with its key. Two keys of format 1 have other names now. */
  private static Stream<String> values(String key, JsonNode tree) {
    if (tree.isObject()) {
      return tree.propertyStream().flatMap(entry -> values(entry.getKey(), entry.getValue()));
    }
    return tree.isArray()
        ? tree.valueStream().flatMap(element -> values(key, element))
        : Stream.of(key.replace("overlay_name", "name").replace("node_id", "ids") + "=" + tree);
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
    new FakeEngine(swarmWith(sample().replace("\"format\": 1", "\"format\": 3")))
        .ingress(1, "{}", false)
        .refused("journal_unusable", "format 3");
    new FakeEngine(swarmWith("hello")).ingress(1, "{}", false).refused("journal_unusable");
  }
}

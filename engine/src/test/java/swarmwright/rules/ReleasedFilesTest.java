package swarmwright.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.rules.OnAFakeSwarm.args;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.json.Documents;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;
import swarmwright.renumber.SavedPlan;

/** What release 0.2.0 wrote is finished, undone or applied by this one. Never edit the files. */
class ReleasedFilesTest {
  private static JsonNode read(Path file) throws IOException {
    return TestJson.parse(Files.readString(file));
  }

  private static JsonNode plan(String name) throws IOException {
    return read(ReleasedWork.FOLDER.resolve("plans/" + name + ".json"));
  }

  /** Takes a swarm as far as the release got, and leaves it only the release's journals. */
  static Trial killed(ReleasedWork work) throws IOException {
    Trial trial = work.setUp();
    work.runUntilKilled(trial);
    JsonNode left = read(work.file());
    FakeCli cli = new FakeCli(trial.swarm());
    if (left.has("config")) {
      ObjectNode config = TestJson.object("{Name: 'swarmwright-journal'}");
      config.set("Labels", left.at("/config/labels"));
      config.put(
          "Data",
          Base64.getEncoder()
              .encodeToString(left.at("/config/journal").toString().getBytes(UTF_8)));
      cli.send(1, "DELETE /configs/" + trial.swarm().get(1, "/configs").at("/0/ID").asText(), "{}");
      cli.send(1, "POST /configs/create", config.toString());
    }
    Path folder = trial.swarm().node(trial.node()).stateDir();
    for (Map.Entry<String, JsonNode> file : left.path("files").properties()) {
      Files.writeString(
          Files.createDirectories(folder).resolve(file.getKey()),
          file.getValue().path("journal").toString());
    }
    return trial;
  }

  @ParameterizedTest
  @EnumSource(ReleasedWork.class)
  void unfinishedWorkIsFinished(ReleasedWork work) throws IOException {
    Trial trial = killed(work);
    Answer next = trial.runAgain(trial.args());
    assertThat(next.status()).as(next.toString()).isZero();
    trial.assertDone().run();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"DAEMON_CONFIG", "LOCK_ONLY", "PACKED"})
  void unfinishedWorkIsUndone(ReleasedWork work) throws IOException {
    Trial trial = killed(work);
    trial.runAgain(trial.undoArgs().orElseThrow()).changed();
    trial.assertUndone().run();
  }

  @ParameterizedTest
  @ValueSource(strings = {"module", "role"})
  void aSavedPlanIsAppliedAndItsWayBackReversesIt(String wayIn) throws IOException {
    Trial trial = ReleasedWork.renumbering(ReleasedWork.furnishedSwarm());
    apply(trial, wayIn, plan(wayIn + "-plan"));
    trial.assertDone().run();
    apply(trial, wayIn, plan(wayIn + "-way-back"));
    trial.assertUndone().run();
  }

  private static void apply(Trial trial, String wayIn, JsonNode plan) {
    String request = args("apply_plan: " + plan);
    FakeEngine engine = new FakeEngine(trial.swarm());
    (wayIn.equals("role")
            ? engine.run(1, FakeEngine.ROLE, args("renumber: " + request))
            : engine.run(1, "swarm_renumber", request))
        .changed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"module-plan", "module-way-back", "role-plan", "role-way-back"})
  @SuppressWarnings("unchecked")
  void everyKeyOfASavedPlanIsWrittenAgainUnderItsReleasedName(String name) throws IOException {
    JsonNode stored = plan(name);
    SavedPlan opened = SavedPlan.read(new ObjectMapper().convertValue(stored, Map.class), "It");
    assertThat(TestJson.leaves(TestJson.parse(Documents.write(opened))))
        .containsAllEntriesOf(TestJson.leaves(stored));
  }
}

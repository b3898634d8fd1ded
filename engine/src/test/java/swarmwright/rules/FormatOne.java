package swarmwright.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import swarmwright.fake.FakeCli;
import swarmwright.lab.TestJson;

/** Stores journals as release 0.1.0 left them. Never edit the samples. */
record FormatOne(FakeCli cli) {
  static final String MARK = "swarmwright.state";

  static ObjectNode sample(String name) {
    try {
      return TestJson.object(
          Files.readString(Path.of("src/test/resources/journals/format-1", name + ".json")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With the lock of a run that was killed on another machine. */
  void storeInSwarm(JsonNode journal) {
    storeInSwarm(journal, Map.of());
  }

  void storeInSwarm(JsonNode journal, Map<String, String> moreLabels) {
    ObjectNode config =
        TestJson.object(
            """
            {Name: 'swarmwright-journal', Labels: {'swarmwright.run': 'killed',
             'swarmwright.holder': 'root through n1 (process 4242)', 'swarmwright.process': 'elsewhere/4242',
             'swarmwright.since': '2026-01-01T00:00:00Z', 'swarmwright.heartbeat': '2026-01-01T00:00:00Z'}}
            """);
    moreLabels.forEach(config.withObjectProperty("Labels")::put);
    config.put("Data", Base64.getEncoder().encodeToString(journal.toString().getBytes(UTF_8)));
    cli.send(1, "POST /configs/create", config.toString());
  }

  void storeOnNode(int node, JsonNode journal) {
    try {
      Path folder = Files.createDirectories(cli.swarm().node(node).stateDir());
      Files.writeString(folder.resolve("gwbridge-tcp-n" + node + "-2375.json"), journal.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first {@code done} of the things that the killed run would have done. */
  void replay(int done, Runnable... steps) {
    for (Runnable step : List.of(steps).subList(0, done)) {
      step.run();
      cli.swarm().settle();
    }
  }

  /** One of a replacement's updates: the service's mark, and these parts of its spec. */
  Runnable update(String service, String mark, String... parts) {
    return () ->
        cli.editService(
            service,
            spec -> {
              spec.withObjectProperty("Labels").put(MARK, mark);
              ObjectNode changes = TestJson.object(OnAFakeSwarm.args(parts));
              spec.withObjectProperty("TaskTemplate")
                  .setAll(changes.withObjectProperty("TaskTemplate"));
              spec.setAll(changes.<ObjectNode>without("TaskTemplate"));
            });
  }

  /** Each number of steps from none to {@code steps}, to be finished and to be undone. */
  static Stream<Arguments> cuts(int steps) {
    return IntStream.rangeClosed(0, steps)
        .boxed()
        .flatMap(done -> Stream.of(Arguments.of(done, false), Arguments.of(done, true)));
  }
}

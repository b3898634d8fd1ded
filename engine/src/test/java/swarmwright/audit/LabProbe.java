package swarmwright.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import swarmwright.lab.Answer;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;

/** Runs the engine inside the nodes, where it can see Docker's namespaces. */
record LabProbe(Lab lab) {
  /** Takes the three rounds on every node, and has the first node judge them. */
  Findings audit() {
    String probes = "[]";
    for (int round = 0; round < 3; round++) {
      List<Exec.Started> running = new ArrayList<>();
      for (int node = 1; node <= lab.size(); node++) {
        running.add(start(node, "swarm_network_probe", "{probes: " + probes + "}"));
      }
      probes =
          running.stream()
              .map(started -> Answer.of(started.await()).unchanged().json().path("probe"))
              .map(JsonNode::toString)
              .collect(Collectors.joining(",", "[", "]"));
    }
    return new Findings(
        lab.engine(1, "swarm_network_info", "{settle_time: 5, probes: " + probes + "}")
            .unchanged());
  }

  Exec.Started start(int node, String module, String args) {
    Path jar = lab.dir().resolve("n" + node + "/tmp/engine.jar");
    try {
      if (Files.notExists(jar)) {
        Files.copy(Path.of("target/swarmwright-engine.jar"), jar);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // A node's first run leaves its classes for the others.
    Path archive = Path.of(jar + ".jsa");
    String sharing = Files.exists(archive) ? "-XX:SharedArchiveFile=" : "-XX:ArchiveClassesAtExit=";
    return Exec.start(
        lab.command(
            "shell",
            "" + node,
            "java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xlog:disable",
            sharing + archive,
            "-jar",
            jar.toString()),
        Map.of(),
        TestJson.request(module, args, lab.host(node), false));
  }
}

package swarmwright.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.Swarm;
import swarmwright.json.Documents;
import swarmwright.json.Json;
import swarmwright.plan.Change;
import swarmwright.plan.Drain;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Rebuild;
import swarmwright.plan.SavedService;
import swarmwright.plan.Strategy;
import swarmwright.plan.Swap;

/** Reads the journals of format 1, which had three shapes of {@code work}. */
final class FormatOne {
  private record Envelope(String operation, String summary, String startedBy, String startedAt) {}

  private record Subject(String overlayName) {}

  private record Replacement(
      Subject subject,
      Strategy strategy,
      String doomedId,
      Optional<NetworkSpec> from,
      Optional<NetworkSpec> to,
      List<SavedService> services) {
    Change change() {
      return new NetworkChange(
          new NetworkRef(subject.overlayName(), subject.overlayName().isEmpty(), true),
          strategy,
          !doomedId.isEmpty() && to.isPresent(),
          new Swap(doomedId, from, to),
          services,
          List.of(),
          List.of(),
          List.of());
    }
  }

  private record InSwarm(
      Rebuild.Method method,
      String nodeId,
      String hostname,
      NodeSpec spec,
      Map<String, Integer> running) {
    Change change() {
      return new Rebuild(
          method,
          List.of(nodeId),
          hostname,
          Optional.of(new Drain(nodeId, spec, running, List.of(), false)),
          Optional.empty());
    }
  }

  private record OnNode(
      Rebuild.Method method,
      boolean disruptive,
      String nodeId,
      String hostname,
      String doomedId,
      Optional<NetworkSpec> from,
      NetworkSpec to,
      Map<String, String> containers,
      Swarm.Addresses addresses,
      List<String> managers) {
    Change change() {
      return new Rebuild(
          method,
          List.of(nodeId),
          hostname,
          Optional.empty(),
          Optional.of(
              new Rebuild.Bridge(
                  disruptive,
                  new Swap(doomedId, from, Optional.of(to)),
                  containers,
                  addresses,
                  managers)));
    }
  }

  private FormatOne() {}

  static Journal read(String text) {
    Envelope journal = Documents.read(text, Envelope.class);
    JsonNode tree = Json.read(text).path("work");
    Object work = Json.plain(tree);
    Change change =
        journal.operation().equals("replace-network")
            ? Documents.bind(work, Replacement.class).change()
            : tree.has("to")
                ? Documents.bind(work, OnNode.class).change()
                : Documents.bind(work, InSwarm.class).change();
    return new Journal(
        Journal.FORMAT,
        journal.summary(),
        journal.startedBy(),
        journal.startedAt(),
        Optional.of(change));
  }
}

package swarmwright.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Attachment;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.Port;
import swarmwright.docker.Swarm;
import swarmwright.docker.UpdatePolicy;
import swarmwright.json.Documents;
import swarmwright.json.Json;
import swarmwright.plan.Change;
import swarmwright.plan.Drain;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedService;
import swarmwright.plan.Strategy;
import swarmwright.plan.Swap;

/** Reads the journals of format 1, which had three shapes of {@code work}. */
final class FormatOne {
  private record Envelope(String operation, String summary, String startedBy, String startedAt) {}

  private record Subject(String overlayName) {}

  private record Saved(
      String id,
      String name,
      List<Port> ports,
      List<Port> published,
      Optional<Attachment> attachment,
      int position,
      int replicas,
      boolean hadPlacement,
      Optional<UpdatePolicy> updatePolicy,
      int running) {
    SavedService on(String network) {
      List<SavedService.Seat> seats =
          attachment.map(own -> new SavedService.Seat(network, own, position)).stream().toList();
      return new SavedService(
          id,
          name,
          ports,
          published,
          seats,
          replicas,
          hadPlacement,
          updatePolicy,
          running,
          false,
          Optional.empty());
    }
  }

  private record OfNetwork(
      Subject subject,
      Strategy strategy,
      String doomedId,
      Optional<NetworkSpec> from,
      Optional<NetworkSpec> to,
      List<Saved> services) {
    Change change() {
      String name = subject.overlayName();
      Replacement one =
          new Replacement(
              new NetworkRef(name, name.isEmpty(), true),
              !doomedId.isEmpty() && to.isPresent(),
              new Swap(doomedId, from, to),
              List.of(),
              List.of());
      return new NetworkChange(
          List.of(one), strategy, services.stream().map(each -> each.on(name)).toList(), List.of());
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
                  managers,
                  Optional.empty(),
                  Optional.empty())));
    }
  }

  private FormatOne() {}

  static Journal read(String text) {
    Envelope journal = Documents.read(text, Envelope.class);
    JsonNode tree = Json.read(text).path("work");
    Object work = Json.plain(tree);
    Change change =
        journal.operation().equals("replace-network")
            ? Documents.bind(work, OfNetwork.class).change()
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

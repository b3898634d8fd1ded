package swarmwright.gwbridge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.NodeSpec;
import swarmwright.docker.Swarm;
import swarmwright.json.Documents;
import swarmwright.json.Json;
import swarmwright.json.StoredAs;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.services.Drain;

/** Reads a journal of format 1, where the swarm stored the drain and the node the bridge. */
final class RebuildFormatOne {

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
      @StoredAs("doomed_id") String oldId,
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
                  new NetworkTransition(oldId, from, Optional.of(to)),
                  containers,
                  addresses,
                  managers,
                  Optional.empty(),
                  Optional.empty())));
    }
  }

  private RebuildFormatOne() {}

  static Change read(JsonNode work) {
    return work.has("to")
        ? Documents.bind(Json.plain(work), OnNode.class).change()
        : Documents.bind(Json.plain(work), InSwarm.class).change();
  }
}

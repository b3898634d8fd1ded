package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import swarmwright.lab.TestJson;

/** Puts requests to a swarm of two nodes, real or fake, and notes what follows. Node 1 manages. */
abstract class Probe {
  final Map<String, Object> seen = new LinkedHashMap<>();

  abstract FakeSwarm.Reply call(int node, String request, JsonNode body);

  abstract void pause(Duration duration);

  abstract void restart(int node);

  abstract void autolock();

  abstract String image();

  void note(String what, Object outcome) {
    seen.put(what, outcome);
  }

  JsonNode get(int node, String path) {
    return call(node, "GET " + path, Trees.object()).body();
  }

  /** Returns the status, with 200 for any success. */
  int send(int node, String request, String body) {
    int status = call(node, request, TestJson.parse(body)).status();
    return status / 100 == 2 ? 200 : status;
  }

  int send(int node, String request) {
    return send(node, request, "{}");
  }

  /** Edits the spec of the service or node at {@code path}. */
  int edit(String path, Consumer<ObjectNode> change) {
    int status = 500;
    for (int tries = 0; tries < 3 && status == 500; tries++) {
      JsonNode object = get(1, path);
      change.accept((ObjectNode) object.path("Spec"));
      status =
          send(
              1,
              "POST " + path + "/update?version=" + object.at("/Version/Index"),
              object.path("Spec").toString());
    }
    return status;
  }

  /** The path of the node's present record. */
  String record(int node) {
    return "/nodes/" + nodeId(node);
  }

  String nodeId(int node) {
    return get(node, "/info").at("/Swarm/NodeID").asText();
  }

  /** Creates and starts a standalone container. */
  int run(int node, String name, String network) {
    send(
        node,
        "POST /containers/create?name=" + name,
        "{Image: '%s', Cmd: ['sleep', '1000'], StopTimeout: 0, HostConfig: {NetworkMode: '%s'}}"
            .formatted(image(), network));
    return send(node, "POST /containers/" + name + "/start");
  }

  /** The ID of the ingress network that the node lists; empty if it lists none. */
  String ingress(int node) {
    return get(node, "/networks")
        .valueStream()
        .filter(network -> network.path("Ingress").asBoolean())
        .map(network -> network.path("Id").asText())
        .findFirst()
        .orElse("");
  }

  boolean await(BooleanSupplier condition) {
    for (int i = 0; i < 120; i++) {
      if (condition.getAsBoolean()) {
        return true;
      }
      pause(Duration.ofMillis(250));
    }
    return false;
  }
}

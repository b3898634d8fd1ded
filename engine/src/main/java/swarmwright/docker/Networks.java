package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import swarmwright.json.Json;

/** A daemon's networks. */
public final class Networks {
  private final Api api;

  Networks(Api api) {
    this.api = api;
  }

  /**
   * Lists the networks. A manager lists the cluster's copy of each swarm network, its local
   * networks, and any ghost networks.
   */
  public List<Network> list() {
    return api.list("/networks", Network::new);
  }

  /** The node's own copy if it has one, else the cluster's. Only a full ID matches. */
  public Optional<Network> inspect(String id) {
    return api.find("/networks/" + Api.escape(id))
        .map(Network::new)
        .filter(network -> network.id().equals(id));
  }

  /**
   * Whether a network in a manager's list exists on that node alone. Up to Docker 28 only a node's
   * own copy is listed with a Containers object. Later, the clue is that a list prefers the
   * cluster's copy and an inspect the node's, and the two are never created at the same instant.
   */
  public boolean isGhost(Network listed) {
    if (!listed.isSwarmScoped() || listed.raw().has("Containers")) {
      return listed.isSwarmScoped() && listed.raw().path("Containers").isObject();
    }
    // Docker 29 lists a network that was never allocated, but does not inspect it.
    JsonNode created = listed.raw().path("Created");
    return listed.isAllocated()
        && inspect(listed.id())
            .map(
                local ->
                    !local.endpoints().isEmpty() && local.raw().path("Created").equals(created))
            .orElse(true);
  }

  /** The cluster's networks that pass {@code filter}. Call this on a manager. */
  public List<Network> inCluster(Predicate<Network> filter) {
    // The list hides a cluster error behind local copies, so look for one before and after it.
    api.get("/swarm");
    List<Network> found =
        list().stream()
            .filter(Network::isSwarmScoped)
            .filter(filter)
            .filter(network -> !isGhost(network))
            .toList();
    api.get("/swarm");
    return found;
  }

  /** Returns the new network's ID. */
  public String create(NetworkSpec spec) {
    return Json.text(api.post("/networks/create", spec.toJson()), "/Id");
  }

  public void remove(String id) {
    api.delete("/networks/" + Api.escape(id));
  }

  /** Removes an endpoint by its name, whether or not its container exists. */
  public void forceDisconnect(String networkId, String endpointName) {
    api.post(
        "/networks/" + Api.escape(networkId) + "/disconnect",
        Json.object().put("Container", endpointName).put("Force", true));
  }
}

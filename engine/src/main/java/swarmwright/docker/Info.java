package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.json.Json;
import swarmwright.json.Word;

/**
 * A daemon's answer to {@code docker info}.
 *
 * @param managers the address and port of each manager that it knows, by node ID
 * @param networkDrivers the built-in ones and the enabled plugins
 * @param addressPools the pools for new local networks; none if it uses the built-in ones
 * @param firewall its back end, such as iptables or nftables; empty before Docker 28
 * @param version such as 28.5.2
 */
public record Info(
    String hostname,
    String rootDir,
    String nodeId,
    String nodeAddress,
    SwarmState state,
    String error,
    boolean isManager,
    Map<String, String> managers,
    List<String> networkDrivers,
    List<AddressPool> addressPools,
    String firewall,
    String version) {

  static Info of(JsonNode raw) {
    JsonNode swarm = raw.path("Swarm");
    Map<String, String> managers = new TreeMap<>();
    swarm
        .path("RemoteManagers")
        .forEach(peer -> managers.put(Json.text(peer, "/NodeID"), Json.text(peer, "/Addr")));
    return new Info(
        Json.text(raw, "/Name"),
        Json.text(raw, "/DockerRootDir"),
        Json.text(swarm, "/NodeID"),
        Json.text(swarm, "/NodeAddr"),
        Word.of(Json.text(swarm, "/LocalNodeState"), SwarmState.INACTIVE),
        Json.text(swarm, "/Error"),
        swarm.path("ControlAvailable").asBoolean(),
        managers,
        Json.each(raw.at("/Plugins/Network"), JsonNode::asText),
        Json.each(
            raw.path("DefaultAddressPools"),
            pool -> new AddressPool(Json.text(pool, "/Base"), pool.path("Size").asInt())),
        Json.text(raw, "/FirewallBackend/Driver"),
        Json.text(raw, "/ServerVersion"));
  }

  /** A manager without a leader reports an error. */
  public boolean isWorkingManager() {
    return isManager && error.isEmpty();
  }

  public boolean usesNftables() {
    return firewall.startsWith("nftables");
  }

  public boolean isActive() {
    return state == SwarmState.ACTIVE;
  }

  public boolean isOutsideSwarm() {
    return state == SwarmState.INACTIVE;
  }

  /** Whether the daemon's swarm error is that of a failed join. */
  public boolean hasJoinError() {
    return error.matches("(?s).*(join|rpc error).*");
  }
}

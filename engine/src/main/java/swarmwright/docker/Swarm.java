package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import swarmwright.json.Json;

/** A daemon's membership of a swarm. */
public final class Swarm {
  /**
   * The addresses that a node uses in the swarm; empty ones are left to Docker. Journals store it.
   */
  public record Addresses(String listen, String advertise, String dataPath) {
    ObjectNode toJson() {
      return Json.object()
          .put("ListenAddr", listen.isEmpty() ? "0.0.0.0:2377" : listen)
          .put("AdvertiseAddr", advertise)
          .put("DataPathAddr", dataPath);
    }
  }

  /** The settings that are fixed at swarm init. One that is not set is empty or 0. */
  public record Settings(List<String> addressPools, int subnetSize, int dataPathPort) {}

  public static final String USUAL_POOL = "10.0.0.0/8";

  private final Api api;

  Swarm(Api api) {
    this.api = api;
  }

  public String id() {
    return Json.text(api.get("/swarm"), "/ID");
  }

  public boolean isAutolocked() {
    return api.get("/swarm").at("/Spec/EncryptionConfig/AutoLockManagers").asBoolean();
  }

  public boolean isUnlockKey(String key) {
    return Json.text(api.get("/swarm/unlockkey"), "/UnlockKey").equals(key);
  }

  public void unlock(String key) {
    api.post("/swarm/unlock", Json.object().put("UnlockKey", key));
  }

  /** A secret. */
  public String workerToken() {
    return Json.text(api.get("/swarm"), "/JoinTokens/Worker");
  }

  /** A secret. */
  public String managerToken() {
    return Json.text(api.get("/swarm"), "/JoinTokens/Manager");
  }

  public Settings settings() {
    JsonNode raw = api.get("/swarm");
    // A swarm that was given no pool shows none until a manager has restarted.
    List<String> pools = Json.each(raw.path("DefaultAddrPool"), JsonNode::asText);
    return new Settings(
        pools.isEmpty() ? List.of(USUAL_POOL) : pools,
        raw.path("SubnetSize").asInt(),
        raw.path("DataPathPort").asInt());
  }

  /** Empty unless the pool has been moved from the one in {@link #settings}. */
  public Optional<MovedPool> movedPool() {
    return new Configs(api).named(MovedPool.CONFIG).flatMap(MovedPool::of);
  }

  public void recordPool(Optional<MovedPool> moved) {
    Configs configs = new Configs(api);
    Optional<Config> old = configs.named(MovedPool.CONFIG);
    if (moved.isEmpty()) {
      old.ifPresent(configs::remove);
    } else if (old.isPresent()) {
      configs.relabel(old.get(), moved.get().labels());
    } else {
      configs.create(
          MovedPool.CONFIG,
          moved.get().labels(),
          "The labels say which address pool this swarm uses. docker info shows an older one.");
    }
  }

  public void init(Addresses addresses, Settings settings, Availability availability) {
    ObjectNode json =
        addresses
            .toJson()
            .put("Availability", availability.word())
            .put("SubnetSize", settings.subnetSize())
            .put("DataPathPort", settings.dataPathPort());
    settings.addressPools().forEach(pool -> json.withArrayProperty("DefaultAddrPool").add(pool));
    api.post("/swarm/init", json);
  }

  /** After 20 s Docker answers 503, and carries on in the background. */
  public void join(String remote, String token, Addresses addresses, Availability availability) {
    ObjectNode json =
        addresses.toJson().put("JoinToken", token).put("Availability", availability.word());
    json.putArray("RemoteAddrs").add(remote);
    api.post("/swarm/join", json);
  }

  /** Without {@code force}, Docker refuses on a manager. */
  public void leave(boolean force) {
    api.post("/swarm/leave?force=" + force, Json.object());
  }
}

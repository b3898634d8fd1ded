package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.json.Json;
import swarmwright.json.Word;

/**
 * A swarm service.
 *
 * @param previousMark the mark of the spec that {@code docker service rollback} would bring back
 * @param canRollBack whether that spec differs from the present one in anything that matters
 * @param isRequeued whether its last update did nothing but drop {@link ServiceSpec#ANY_NODE}
 * @param ports the ports that are really published, with the numbers that Docker picked
 * @param virtualIps its address on each network, by network ID
 */
public record Service(
    String id,
    long version,
    ServiceSpec spec,
    ServiceMark previousMark,
    boolean canRollBack,
    boolean isRequeued,
    List<Port> ports,
    Map<String, String> virtualIps,
    UpdateState updateState) {

  static Service of(JsonNode raw) {
    Map<String, String> virtualIps = new TreeMap<>();
    raw.at("/Endpoint/VirtualIPs")
        .forEach(vip -> virtualIps.put(Json.text(vip, "/NetworkID"), Json.text(vip, "/Addr")));
    ServiceSpec spec = new ServiceSpec(raw.path("Spec"));
    JsonNode previous = raw.path("PreviousSpec");
    boolean differs = previous.isObject() && !previous.equals(spec.raw());
    boolean isRequeued =
        differs && previous.equals(spec.withConstraint(ServiceSpec.ANY_NODE).raw());
    return new Service(
        Json.text(raw, "/ID"),
        raw.at("/Version/Index").asLong(),
        spec,
        ServiceMark.in(Json.textMap(previous.path("Labels"))),
        differs && !isRequeued,
        isRequeued,
        Json.each(raw.at("/Endpoint/Ports"), Port::of),
        virtualIps,
        Word.of(Json.text(raw, "/UpdateStatus/State"), UpdateState.NONE));
  }

  public String name() {
    return spec.name();
  }

  /**
   * Whether an update or a rollback is running, or has paused half way. An update that only waits
   * for a node to take a task does not count.
   */
  public boolean isMidUpdate() {
    return !isRequeued && updateState.isUnfinished();
  }

  public ServiceMark mark() {
    return spec.mark();
  }

  /** Whether a run has changed the service and has not restored it yet. */
  public boolean isMarked() {
    return mark() != ServiceMark.NONE;
  }
}

package swarmwright.safety;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.docker.ContainerDetail;

/** What a plan takes away on one node. */
public final class NodeRemovals {
  final String key;
  final String hostname;

  /** The node's local networks that are recreated. */
  public final List<Relocation> relocations = new ArrayList<>();

  /** For each container that is disconnected and connected again, by ID: from which networks. */
  final Map<String, List<Relocation>> reconnected = new HashMap<>();

  /** The IDs of the containers that are stopped and started, with their daemon or by the plan. */
  public final Set<String> restarted = new HashSet<>();

  /** The addresses that move with their bridges in its daemon.json. */
  public final Map<String, String> carriedAddresses = new HashMap<>();

  public boolean restartsDaemon;
  public boolean leavesForGood;

  /** Whether it joins again without knowing the addresses with which it joined before. */
  public boolean rejoinsBlindly;

  NodeRemovals(String key, String hostname) {
    this.key = key;
    this.hostname = hostname;
  }

  /** Only these have addresses that the node itself can see. */
  List<Relocation> bridges() {
    return relocations.stream().filter(each -> !each.device().isEmpty()).toList();
  }

  /** Why a text with these ranges and IDs depends on one of the bridges, if it does. */
  Optional<String> concern(List<Subnet> ranges, Set<String> ids) {
    return bridges().stream().flatMap(bridge -> bridge.concern(ranges, ids).stream()).findFirst();
  }

  List<Relocation> networksLeftBy(ContainerDetail container) {
    return reconnected.getOrDefault(container.id(), List.of());
  }

  boolean restarts(ContainerDetail container) {
    return container.isUp() && (restartsDaemon || restarted.contains(container.id()));
  }

  boolean interrupts(ContainerDetail container) {
    return restarts(container) || (container.isUp() && !networksLeftBy(container).isEmpty());
  }
}

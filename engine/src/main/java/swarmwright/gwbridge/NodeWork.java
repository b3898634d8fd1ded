package swarmwright.gwbridge;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.node.LocalNetwork;

/**
 * The node's half of a rebuild, as its journal stores it.
 *
 * @param disruptive false if nothing is attached, so that the bridge can simply be made anew
 * @param doomedId the bridge that must go even if it matches {@code to}; may be empty
 * @param from what an undo brings back; null for none
 * @param containers the standalone containers to stop and start again, by ID, with their names
 * @param managers where to join again
 */
record NodeWork(
    Method method,
    boolean disruptive,
    String nodeId,
    String hostname,
    String doomedId,
    @Nullable NetworkSpec from,
    NetworkSpec to,
    Map<String, String> containers,
    Swarm.Addresses addresses,
    List<String> managers) {
  static final String OPERATION = "rebuild-gwbridge";
  static final String REMEDY = "run swarm_gwbridge on that node again, or the role swarm_network.";

  Optional<NetworkSpec> origin() {
    return Optional.ofNullable(from);
  }

  boolean dooms(LocalNetwork bridge) {
    return bridge.id().equals(doomedId) || !to.isMetBy(bridge.spec());
  }

  NodeWork aimedAt(NetworkSpec target) {
    return new NodeWork(
        method,
        disruptive,
        nodeId,
        hostname,
        target.equals(from) ? "" : doomedId,
        from,
        target,
        containers,
        addresses,
        managers);
  }

  List<String> containerNames() {
    return containers.values().stream().sorted().toList();
  }

  static String summary(String hostname) {
    return "rebuild " + Network.GWBRIDGE + " on " + hostname;
  }
}

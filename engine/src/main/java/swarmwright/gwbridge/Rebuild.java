package swarmwright.gwbridge;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.docker.Network;
import swarmwright.docker.Swarm;
import swarmwright.json.StoredAs;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.PlannedChange;
import swarmwright.protocol.Words;
import swarmwright.safety.Disruptive;
import swarmwright.safety.NodeRemovals;
import swarmwright.safety.Relocation;
import swarmwright.safety.Removals;
import swarmwright.services.Drain;
import swarmwright.services.NodeChange;
import swarmwright.services.PortRedirect;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NodeState;

/**
 * A node's gateway bridge is rebuilt. A journal that an earlier release wrote may have only one
 * half.
 *
 * @param ids each that the node has been seen with, in order: a rejoin gives it a new one
 * @param drain the half that needs a manager
 * @param bridge the half that needs the node
 * @param redirect the ports that its peers serve meanwhile
 */
public record Rebuild(
    Method method,
    List<String> ids,
    String hostname,
    Optional<Drain> drain,
    Optional<Bridge> bridge,
    @StoredAs("steering") Optional<PortRedirect> redirect)
    implements NodeChange, Disruptive {
  public Rebuild(
      Method method,
      List<String> ids,
      String hostname,
      Optional<Drain> drain,
      Optional<Bridge> bridge) {
    this(method, ids, hostname, drain, bridge, Optional.empty());
  }

  public Rebuild keeping(PortRedirect ports) {
    return new Rebuild(method, ids, hostname, drain, bridge, Optional.of(ports));
  }

  /** How a node gets its ingress sandbox back. */
  public enum Method {
    RESTART,
    REJOIN
  }

  /**
   * The node's half.
   *
   * @param disruptive false if nothing is attached, so that the bridge can simply be made anew
   * @param containers the standalone containers to stop and start again, by ID, with their names
   * @param managers where to join again
   * @param daemon what else the restart is to bring
   */
  public record Bridge(
      boolean disruptive,
      @StoredAs("swap") NetworkTransition transition,
      Map<String, String> containers,
      Swarm.Addresses addresses,
      List<String> managers,
      Optional<DaemonEdit> daemon,
      Optional<Map<String, String>> restartPolicies) {
    /** Those that are switched off while the daemon restarts, by container ID. */
    public Map<String, String> policies() {
      return restartPolicies.orElse(Map.of());
    }

    /** Its own stand, since a container whose policy is switched off no longer shows it. */
    public Bridge withPolicies(Map<String, String> more) {
      Map<String, String> all = new TreeMap<>(more);
      all.putAll(policies());
      return new Bridge(
          disruptive,
          transition,
          containers,
          addresses,
          managers,
          daemon,
          Optional.of(all).filter(each -> !each.isEmpty()));
    }

    public Bridge with(NetworkTransition transition, Map<String, String> containers) {
      return new Bridge(
          disruptive, transition, containers, addresses, managers, daemon, restartPolicies);
    }

    public Bridge with(Optional<DaemonEdit> daemon) {
      return new Bridge(
          disruptive, transition, containers, addresses, managers, daemon, restartPolicies);
    }

    /** Whether the node has the bridge and the daemon's settings, and serves the mesh. */
    public boolean isDoneOn(Diagnosis now) {
      return now.serves()
          && transition.isMetBy(now.node().gwbridge())
          && daemon.map(edit -> edit.isLoadedBy(now.node())).orElse(true);
    }

    public List<String> containerNames() {
      return containers.values().stream().sorted().toList();
    }
  }

  public Rebuild with(Optional<Drain> drain, Optional<Bridge> bridge) {
    return new Rebuild(method, ids, hostname, drain, bridge, redirect);
  }

  public String firstId() {
    return ids.get(0);
  }

  @Override
  public String currentId() {
    return ids.get(ids.size() - 1);
  }

  public Rebuild seenAs(String id) {
    return id.isEmpty() || ids.contains(id)
        ? this
        : new Rebuild(
            method,
            Stream.concat(ids.stream(), Stream.of(id)).toList(),
            hostname,
            drain,
            bridge,
            redirect);
  }

  public Optional<DaemonEdit> daemon() {
    return bridge.flatMap(Bridge::daemon);
  }

  public boolean isDisruptive() {
    return bridge.map(Bridge::disruptive).orElse(true);
  }

  @Override
  public String summary() {
    return "rebuild " + Network.GWBRIDGE + " on " + hostname;
  }

  @Override
  public boolean takesLock() {
    return drain.isPresent();
  }

  @Override
  public boolean disturbs() {
    return true;
  }

  @Override
  public boolean needsJournal() {
    return true;
  }

  @Override
  public Optional<String> keptOnNode() {
    return bridge.map(unused -> Network.GWBRIDGE);
  }

  @Override
  public List<NetworkTransition> transitions() {
    return bridge.map(Bridge::transition).stream().toList();
  }

  @Override
  public List<String> nodeIds() {
    return ids;
  }

  @Override
  public boolean leavesSwarm() {
    return method == Method.REJOIN;
  }

  @Override
  public void addRemovals(PlannedChange part, NodeState own, Removals removals) {
    Bridge half = bridge.orElseThrow();
    Optional<Relocation> moved = Removals.relocation(half.transition());
    if (moved.isEmpty() && !half.disruptive()) {
      return;
    }
    NodeRemovals node = removals.on(currentId().isEmpty() ? hostname : currentId(), hostname);
    moved.ifPresent(node.relocations::add);
    half.daemon()
        .ifPresent(
            edit -> {
              node.carriedAddresses.putAll(edit.addresses());
              edit.transition().flatMap(Removals::relocation).ifPresent(node.relocations::add);
            });
    node.restarted.addAll(half.containers().keySet());
    node.restartsDaemon = half.disruptive() && !leavesSwarm();
    if (half.disruptive() && leavesSwarm()) {
      node.rejoinsBlindly =
          half.addresses().listen().isEmpty() && half.addresses().dataPath().isEmpty();
      removals.nodeIds.put(Inventory.shortId(firstId()), hostname);
    }
  }

  @Override
  public Optional<Outage> outage() {
    List<String> stopped = containerNames();
    return Optional.of(
        new Outage(
            hostname
                + " drained"
                + (redirect.isPresent() ? ", with its ports served by a peer" : "")
                + (stopped.isEmpty() ? "" : "; " + Words.some("container", stopped) + " stopped"),
            redirect.isEmpty() && stopped.isEmpty()));
  }

  @Override
  public List<String> outcomes() {
    return Stream.concat(
            NodeChange.super.outcomes().stream(), daemon().map(unused -> "daemon.json").stream())
        .toList();
  }

  @Override
  public String unseen() {
    return unseen(containerNames());
  }

  private List<String> containerNames() {
    return bridge.map(Bridge::containerNames).orElse(List.of());
  }

  @Override
  public String remedy() {
    return "run swarm_gwbridge on " + hostname + " again, or the role swarm_network.";
  }

  @Override
  public String restored() {
    return "The bridge of "
        + hostname
        + " is "
        + replaces().flatMap(NetworkTransition::from).map(old -> old.brief() + " ").orElse("")
        + "as before"
        + (drain.isPresent() ? ", and the node is back in service." : ".");
  }

  @Override
  public String stranded() {
    return (isDisruptive()
            ? "Node " + hostname + " is left drained, and may not serve published ports."
            : "Node " + hostname + " may have no bridge.")
        + bridge
            .filter(half -> !half.containers().isEmpty())
            .map(
                half ->
                    " Its " + Words.named("container", half.containerNames()) + " may be stopped.")
            .orElse("");
  }
}

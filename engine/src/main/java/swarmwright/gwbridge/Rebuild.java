package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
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
import swarmwright.services.ClosedPorts;
import swarmwright.services.Drain;
import swarmwright.services.NodeChange;
import swarmwright.services.PortRedirect;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Diagnosis;
import swarmwright.swarm.Inventory;
import swarmwright.swarm.NodeState;

/**
 * The rebuild of a node's gateway bridge. A journal of format 1 has either the drain or the bridge.
 *
 * @param ids the node's IDs, oldest first, since a rejoin gives it a new one
 * @param drain the work that needs a manager
 * @param bridge the work on the node itself
 * @param redirect the published ports that a peer serves meanwhile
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
   * The work on the node itself.
   *
   * @param disruptive false if nothing is attached, so that the bridge can simply be replaced
   * @param containers the names, by ID, of the standalone containers to stop and start again
   * @param managers the addresses at which to rejoin
   * @param daemon the edit of daemon.json that the restart loads
   */
  public record Bridge(
      boolean disruptive,
      @StoredAs("swap") NetworkTransition transition,
      Map<String, String> containers,
      Swarm.Addresses addresses,
      List<String> managers,
      Optional<DaemonEdit> daemon,
      Optional<Map<String, String>> restartPolicies) {
    /** The restart policies that are switched off while the daemon restarts, by container ID. */
    public Map<String, String> policies() {
      return restartPolicies.orElse(Map.of());
    }

    /** Policies that are already saved win, because those containers may now show "no". */
    public Bridge withPolicies(Map<String, String> more) {
      Map<String, String> policies = new TreeMap<>(more);
      policies.putAll(policies());
      return new Bridge(
          disruptive,
          transition,
          containers,
          addresses,
          managers,
          daemon,
          Optional.of(policies).filter(each -> !each.isEmpty()));
    }

    public Bridge with(NetworkTransition transition, Map<String, String> containers) {
      return new Bridge(
          disruptive, transition, containers, addresses, managers, daemon, restartPolicies);
    }

    public Bridge with(Optional<DaemonEdit> daemon) {
      return new Bridge(
          disruptive, transition, containers, addresses, managers, daemon, restartPolicies);
    }

    /** Aimed at the node as it was before the rebuild, however far that or its undo has got. */
    public Bridge original(NodeState node) {
      return daemon.filter(DaemonEdit::isAimedBack).isPresent()
              && transition.from().equals(transition.to())
          ? this
          : RebuildProcedure.turnedBack(this, Optional.of(node));
    }

    /** Whether the node has the bridge and the daemon's settings, and serves the mesh. */
    public boolean isDoneOn(Diagnosis now) {
      return now.serves()
          && transition.isMetBy(now.node().gwbridge())
          && daemon.map(edit -> edit.isLoadedBy(now.node())).orElse(true);
    }

    /** Whether the node has yet to be restarted or to rejoin. */
    boolean disrupts(Diagnosis now) {
      return disruptive && !isDoneOn(now);
    }

    public List<String> containerNames() {
      return containers.values().stream().sorted().toList();
    }
  }

  public Rebuild with(Optional<Drain> drain, Optional<Bridge> bridge) {
    return new Rebuild(method, ids, hostname, drain, bridge, redirect);
  }

  Rebuild withoutDrain() {
    return with(Optional.empty(), bridge);
  }

  boolean disrupts(Diagnosis now) {
    return bridge.orElseThrow().disrupts(now);
  }

  public String firstId() {
    return ids.get(0);
  }

  @Override
  public String currentId() {
    return ids.get(ids.size() - 1);
  }

  public Rebuild seenAs(String id) {
    if (id.isEmpty() || ids.contains(id)) {
      return this;
    }
    List<String> extended = Stream.concat(ids.stream(), Stream.of(id)).toList();
    return new Rebuild(method, extended, hostname, drain, bridge, redirect);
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
  public void addRemovals(PlannedChange planned, NodeState state, Removals removals) {
    Bridge work = bridge.orElseThrow();
    Optional<Relocation> moved = Removals.relocation(work.transition());
    if (moved.isEmpty() && !work.disruptive()) {
      return;
    }
    NodeRemovals node = removals.on(currentId().isEmpty() ? hostname : currentId(), hostname);
    moved.ifPresent(node.relocations::add);
    daemon().map(DaemonEdit::addresses).ifPresent(node.carriedAddresses::putAll);
    daemon()
        .flatMap(DaemonEdit::transition)
        .flatMap(Removals::relocation)
        .ifPresent(node.relocations::add);
    node.restarted.addAll(work.containers().keySet());
    node.restartsDaemon = work.disruptive() && !leavesSwarm();
    if (work.disruptive() && leavesSwarm()) {
      node.rejoinsBlindly =
          work.addresses().listen().isEmpty() && work.addresses().dataPath().isEmpty();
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
    List<String> all = new ArrayList<>(NodeChange.super.outcomes());
    daemon().filter(DaemonEdit::editsConfig).ifPresent(edit -> all.add("daemon.json"));
    daemon().flatMap(DaemonEdit::swarmPool).ifPresent(edit -> all.add("the swarm's pool"));
    return all;
  }

  @Override
  public String unseen() {
    return unseen(containerNames()) + (" " + closes(any -> true)).stripTrailing();
  }

  @Override
  public String closes(Predicate<String> isReached) {
    return redirect.isPresent() || !isDisruptive()
        ? ""
        : "Published ports may be closed on " + hostname + ".";
  }

  @Override
  public List<String> statusIn(ClusterState cluster) {
    return ClosedPorts.in(cluster, this, List.of());
  }

  List<String> containerNames() {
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
    List<String> stopped = containerNames();
    return (isDisruptive()
            ? "Node " + hostname + " is left drained, and may not serve published ports."
            : "Node " + hostname + " may have no bridge.")
        + (stopped.isEmpty()
            ? ""
            : " Its " + Words.named("container", stopped) + " may be stopped.");
  }
}

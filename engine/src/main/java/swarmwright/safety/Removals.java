package swarmwright.safety;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Inventory;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.plan.Act;
import swarmwright.plan.Change;
import swarmwright.plan.Drain;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedService;
import swarmwright.plan.Swap;

/**
 * What the parts of a plan take away: addresses, identities, running processes and tasks' places.
 */
final class Removals {
  /** A node that is drained. */
  record Drained(Node node, Drain drain, boolean returns) {}

  /** A swarm's network that is made anew, by the ID that it has now. */
  final Map<String, Relocation> overlays = new LinkedHashMap<>();

  final Map<String, NodeChanges> nodes = new LinkedHashMap<>();
  final List<Drained> drains = new ArrayList<>();

  /** The services whose tasks are replaced, by name. */
  final Map<String, Service> services = new TreeMap<>();

  /** The names of those among them whose every task is. */
  final Set<String> whollyReplaced = new HashSet<>();

  /** The short IDs that nodes lose by joining again, with their hostnames. */
  final Map<String, String> nodeIds = new HashMap<>();

  private final Set<String> drainedIds = new HashSet<>();
  private final Optional<ClusterState> swarm;

  private Removals(Optional<ClusterState> swarm) {
    this.swarm = swarm;
  }

  /** {@code homes} gives the node of a part's own daemon. */
  static Removals of(List<Part> parts, Observation seen, Function<Part, NodeState> homes) {
    Removals all = new Removals(seen.cluster());
    for (Part part : parts) {
      all.addServices(part);
      // Unfinished work has taken what it takes, and only going on can give that back.
      if (part.resumes().isEmpty() && part.change() instanceof NetworkChange change) {
        all.addNetworks(change, seen.nodes(), () -> homes.apply(part));
      } else if (part.resumes().isEmpty() && part.change() instanceof Rebuild rebuild) {
        rebuild.bridge().ifPresent(bridge -> all.addRebuild(rebuild, bridge));
      } else if (part.change() instanceof Change.Membership
          && seen.own().state().equals("active")
          && part.steps().stream().anyMatch(step -> step.act() instanceof Act.LeaveSwarm)) {
        all.on(seen.own().key(), seen.own().hostname()).leavesForGood = true;
      }
    }
    return all;
  }

  /** Only the tasks that a part stops. */
  static Removals ofServices(Part part, ClusterState cluster) {
    Removals own = new Removals(Optional.of(cluster));
    own.addServices(part);
    return own;
  }

  private void addServices(Part part) {
    if (part.steps().stream().anyMatch(step -> step.act() instanceof Act.DrainNode)) {
      addDrain(part.change());
    } else if (part.resumes().isEmpty() && part.change() instanceof NetworkChange change) {
      for (SavedService saved : change.services()) {
        swarm
            .flatMap(cluster -> cluster.service(saved.id()))
            .ifPresent(
                service -> {
                  services.put(service.name(), service);
                  whollyReplaced.add(service.name());
                });
      }
    }
  }

  private void addDrain(Change change) {
    Drain drain = change.drain().orElseThrow();
    String id = change instanceof Rebuild rebuild ? rebuild.currentId() : drain.nodeId();
    swarm.ifPresent(
        cluster ->
            cluster
                .node(id)
                .filter(Node::isReady)
                .ifPresent(
                    node -> {
                      drainedIds.add(id);
                      drains.add(new Drained(node, drain, change instanceof Rebuild));
                      cluster.servicesOn(id).stream()
                          .filter(service -> !service.spec().isJob())
                          .forEach(service -> services.put(service.name(), service));
                    }));
  }

  private void addNetworks(
      NetworkChange change, Map<String, NodeState> all, Supplier<NodeState> home) {
    for (Replacement one : change.networks()) {
      relocation(one.swap())
          .ifPresent(
              moved -> {
                if (one.network().inSwarm()) {
                  overlays.put(one.swap().doomedId(), moved);
                } else {
                  on(home.get().key(), home.get().hostname()).relocations.add(moved);
                }
                one.after().stream()
                    .filter(each -> each.isAmong(one.before()))
                    .forEach(
                        each -> {
                          NodeState own =
                              each.nodeId().isEmpty()
                                  ? home.get()
                                  : Objects.requireNonNull(all.get(each.nodeId()));
                          NodeChanges node = on(own.key(), own.hostname());
                          node.reconnected
                              .computeIfAbsent(each.id(), unused -> new ArrayList<>())
                              .add(moved);
                          if (each.restarts()) {
                            node.restarted.add(each.id());
                          }
                        });
              });
    }
  }

  private void addRebuild(Rebuild rebuild, Rebuild.Bridge bridge) {
    Optional<Relocation> moved = relocation(bridge.swap());
    if (moved.isEmpty() && !bridge.disruptive()) {
      return;
    }
    NodeChanges node =
        on(
            rebuild.currentId().isEmpty() ? rebuild.hostname() : rebuild.currentId(),
            rebuild.hostname());
    moved.ifPresent(node.relocations::add);
    bridge
        .daemon()
        .ifPresent(
            edit -> {
              node.carriedAddresses.putAll(edit.addresses());
              edit.swap().flatMap(Removals::relocation).ifPresent(node.relocations::add);
            });
    node.restarted.addAll(bridge.containers().keySet());
    node.restartsDaemon = bridge.disruptive() && rebuild.method() == Rebuild.Method.RESTART;
    if (bridge.disruptive() && !node.restartsDaemon) {
      node.rejoinsBlindly =
          bridge.addresses().listen().isEmpty() && bridge.addresses().dataPath().isEmpty();
      nodeIds.put(Inventory.shortId(rebuild.firstId()), rebuild.hostname());
    }
  }

  /** A network that is only created, or is removed for good, is what the operator asked for. */
  private static Optional<Relocation> relocation(Swap swap) {
    return swap.from()
        .filter(unused -> swap.removes())
        .flatMap(old -> swap.to().map(next -> Relocation.of(swap, old, next)));
  }

  private NodeChanges on(String key, String hostname) {
    return nodes.computeIfAbsent(key, unused -> new NodeChanges(key, hostname));
  }

  /** Whether the plan stops this task of the service. */
  boolean replaces(Service service, String nodeId) {
    return whollyReplaced.contains(service.name()) || drainedIds.contains(nodeId);
  }

  boolean isEmpty() {
    return overlays.isEmpty() && services.isEmpty() && nodes.isEmpty() && drains.isEmpty();
  }
}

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
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.StepKind;
import swarmwright.services.Drain;
import swarmwright.services.NetworkChange;
import swarmwright.services.NodeChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedService;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/**
 * What the parts of a plan take away: addresses, identities, running processes and tasks' places.
 */
public final class Removals {
  /** A node that is drained. */
  record Drained(Node node, Drain drain, boolean returns) {}

  /** A swarm's network that is made anew, by the ID that it has now. */
  final Map<String, Relocation> overlays = new LinkedHashMap<>();

  final Map<String, NodeRemovals> nodes = new LinkedHashMap<>();
  final List<Drained> drains = new ArrayList<>();

  /** The services whose tasks are replaced, by name. */
  final Map<String, Service> services = new TreeMap<>();

  /** The names of those among them whose every task is. */
  final Set<String> whollyReplaced = new HashSet<>();

  /** The short IDs that nodes lose by joining again, with their hostnames. */
  public final Map<String, String> nodeIds = new HashMap<>();

  private final Set<String> drainedIds = new HashSet<>();
  private final Optional<ClusterState> swarm;

  private Removals(Optional<ClusterState> swarm) {
    this.swarm = swarm;
  }

  /** {@code homes} gives the node of a part's own daemon. */
  static Removals of(
      List<PlannedChange> parts, Observation seen, Function<PlannedChange, NodeState> homes) {
    Removals all = new Removals(seen.cluster());
    for (PlannedChange part : parts) {
      all.addServices(part);
      // Unfinished work has taken what it takes, and only going on can give that back.
      if (part.resumes().isEmpty() && part.change() instanceof NetworkChange change) {
        all.addNetworks(change, seen.nodes(), () -> homes.apply(part));
      } else if (part.resumes().isEmpty() && part.change() instanceof Disruptive change) {
        change.addRemovals(part, seen.own(), all);
      }
    }
    return all;
  }

  /** Only the tasks that a part stops. */
  static Removals ofServices(PlannedChange part, ClusterState cluster) {
    Removals own = new Removals(Optional.of(cluster));
    own.addServices(part);
    return own;
  }

  private void addServices(PlannedChange part) {
    if (part.steps().stream().anyMatch(step -> step.kind() instanceof StepKind.Drains)) {
      addDrain((NodeChange) part.change());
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

  private void addDrain(NodeChange change) {
    Drain drain = change.drain().orElseThrow();
    String id = change.currentId();
    swarm.ifPresent(
        cluster ->
            cluster
                .node(id)
                .filter(Node::isReady)
                .ifPresent(
                    node -> {
                      drainedIds.add(id);
                      drains.add(new Drained(node, drain, !change.nodeIds().isEmpty()));
                      cluster.servicesOn(id).stream()
                          .filter(service -> !service.spec().isJob())
                          .forEach(service -> services.put(service.name(), service));
                    }));
  }

  private void addNetworks(
      NetworkChange change, Map<String, NodeState> all, Supplier<NodeState> home) {
    for (Replacement one : change.networks()) {
      relocation(one.transition())
          .ifPresent(
              moved -> {
                if (one.network().inSwarm()) {
                  overlays.put(one.transition().oldId(), moved);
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
                          NodeRemovals node = on(own.key(), own.hostname());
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

  /** A network that is only created, or is removed for good, is what the operator asked for. */
  public static Optional<Relocation> relocation(NetworkTransition transition) {
    return transition
        .from()
        .filter(unused -> transition.removes())
        .flatMap(old -> transition.to().map(next -> Relocation.of(transition, old, next)));
  }

  public NodeRemovals on(String key, String hostname) {
    return nodes.computeIfAbsent(key, unused -> new NodeRemovals(key, hostname));
  }

  /** Whether the plan stops this task of the service. */
  boolean replaces(Service service, String nodeId) {
    return whollyReplaced.contains(service.name()) || drainedIds.contains(nodeId);
  }

  boolean isEmpty() {
    return overlays.isEmpty() && services.isEmpty() && nodes.isEmpty() && drains.isEmpty();
  }
}

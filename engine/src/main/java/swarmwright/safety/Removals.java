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
import swarmwright.services.SavedContainer;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/** What a plan takes away: addresses, IDs, running processes, and the nodes of tasks. */
public final class Removals {
  /** A node that is drained. */
  record Drained(Node node, Drain drain, boolean returns) {}

  /** The swarm networks that are recreated, by their present IDs. */
  final Map<String, Relocation> overlays = new LinkedHashMap<>();

  final Map<String, NodeRemovals> nodes = new LinkedHashMap<>();
  final List<Drained> drains = new ArrayList<>();

  /** The services whose tasks are replaced, by name. */
  final Map<String, Service> services = new TreeMap<>();

  /** The names of the services whose tasks are all replaced. */
  final Set<String> whollyReplaced = new HashSet<>();

  /** The short IDs that nodes lose by joining again, with their hostnames. */
  public final Map<String, String> nodeIds = new HashMap<>();

  private final Set<String> drainedIds = new HashSet<>();
  private final Optional<ClusterState> swarm;

  private Removals(Optional<ClusterState> swarm) {
    this.swarm = swarm;
  }

  /** {@code homes} gives the node on which a planned change runs. */
  static Removals of(
      List<PlannedChange> changes, Observation observed, Function<PlannedChange, NodeState> homes) {
    Removals removals = new Removals(observed.cluster());
    for (PlannedChange planned : changes) {
      removals.addServices(planned);
      // Unfinished work has already done its removals, and refusing it would restore nothing.
      if (planned.resumes().isEmpty() && planned.change() instanceof NetworkChange change) {
        removals.addNetworks(change, observed.nodes(), () -> homes.apply(planned));
      } else if (planned.resumes().isEmpty() && planned.change() instanceof Disruptive change) {
        change.addRemovals(planned, observed.own(), removals);
      }
    }
    return removals;
  }

  /** Only the tasks that one planned change stops. */
  static Removals ofServices(PlannedChange planned, ClusterState cluster) {
    Removals removals = new Removals(Optional.of(cluster));
    removals.addServices(planned);
    return removals;
  }

  private void addServices(PlannedChange planned) {
    if (planned.steps().stream().anyMatch(step -> step.kind() instanceof StepKind.Drains)) {
      addDrain((NodeChange) planned.change());
    } else if (planned.resumes().isEmpty() && !(planned.change() instanceof NodeChange)) {
      for (String id : planned.change().running().keySet()) {
        swarm
            .flatMap(cluster -> cluster.service(id))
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
    Optional<Node> node = swarm.flatMap(cluster -> cluster.node(id)).filter(Node::isReady);
    if (node.isPresent()) {
      drainedIds.add(id);
      drains.add(new Drained(node.get(), drain, !change.nodeIds().isEmpty()));
      swarm.orElseThrow().servicesOn(id).stream()
          .filter(service -> !service.spec().isJob())
          .forEach(service -> services.put(service.name(), service));
    }
  }

  private void addNetworks(
      NetworkChange change, Map<String, NodeState> states, Supplier<NodeState> home) {
    for (Replacement replacement : change.networks()) {
      Relocation moved = relocation(replacement.transition()).orElse(null);
      if (moved == null) {
        continue;
      }
      if (replacement.network().inSwarm()) {
        overlays.put(replacement.transition().oldId(), moved);
      } else {
        on(home.get().key(), home.get().hostname()).relocations.add(moved);
      }
      for (SavedContainer each : replacement.after()) {
        if (each.isAmong(replacement.before())) {
          NodeState state =
              each.nodeId().isEmpty()
                  ? home.get()
                  : Objects.requireNonNull(states.get(each.nodeId()));
          NodeRemovals node = on(state.key(), state.hostname());
          node.reconnected.computeIfAbsent(each.id(), unused -> new ArrayList<>()).add(moved);
          if (each.restarts()) {
            node.restarted.add(each.id());
          }
        }
      }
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

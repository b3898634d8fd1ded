package swarmwright.ingress;

import static swarmwright.protocol.ErrorCode.TIMEOUT;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import swarmwright.docker.Node;
import swarmwright.docker.Nodes;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.services.NetworkChange;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NodeState;

/** Brings the nodes onto the ingress network, and checks on each that it holds it. */
public record MeshSteps(StepContext context) {
  /** The reports of the nodes that were seen to hold the new ingress network, by ID. */
  public static final Notes.Topic<NodeState> REPORTS =
      new Notes.Topic<>("reports", NodeState.class, false);

  private static final String NUDGE = "swarmwright.nudge";
  private static final Duration ROUND = Duration.ofSeconds(1);

  /** An undo waits less, since the services are down and the awaited node may be the cause. */
  private static final Duration IN_UNDO = Duration.ofSeconds(30);

  /** A node that is down is not waited for. The final verification reports it. */
  void join() {
    String id =
        context.observer().require(context.change(NetworkChange.class).first().network()).id();
    try {
      nudge(
          context.isUndoing() ? context.waiter().atMost(IN_UNDO) : context.waiter(),
          "every node to join the ingress network",
          () -> faultsOfReadyNodes(id));
    } catch (Failure e) {
      if (!context.isUndoing() || e.code() != TIMEOUT) {
        throw e;
      }
      context.shortfall(e.getMessage());
    }
  }

  private Map<String, String> faultsOfReadyNodes(String ingressId) {
    List<Node> nodes = context.manager().nodes().listSettled();
    Map<String, String> faults = new LinkedHashMap<>();
    for (MeshEvidence.Verdict verdict :
        MeshEvidence.judge(
            ingressId,
            nodes,
            Observer.peers(context.manager(), ingressId),
            context.observer().nodes(false))) {
      if (verdict.node().isReady()) {
        verdict.fault().ifPresent(fault -> faults.put(verdict.node().id(), fault));
      }
    }
    return faults;
  }

  /**
   * An idle node sets up the ingress network only when its record changes. This touches those that
   * {@code faults} names, by ID, until it names none.
   */
  public void nudge(Waiter waiter, String goal, Supplier<Map<String, String>> faults) {
    AtomicReference<Duration> lastRound =
        new AtomicReference<>(waiter.time().uptime().minus(ROUND));
    try {
      waiter.until(
          goal,
          () -> {
            Map<String, String> lacking = faults.get();
            if (!lacking.isEmpty()
                && waiter.time().hasPassed(ROUND, Objects.requireNonNull(lastRound.get()))) {
              lastRound.set(waiter.time().uptime());
              toggleLabel(node -> lacking.containsKey(node.id()));
            }
            return List.copyOf(lacking.values());
          });
    } finally {
      context.persist(
          "the label " + NUDGE + " to be removed",
          () -> toggleLabel(node -> node.spec().labels().containsKey(NUDGE)));
    }
  }

  private void toggleLabel(Predicate<Node> which) {
    Nodes nodes = context.manager().nodes();
    for (Node node : nodes.list().stream().filter(which).toList()) {
      boolean isSet = node.spec().labels().containsKey(NUDGE);
      nodes.update(node, node.spec().withLabel(NUDGE, isSet ? null : "true"));
    }
  }

  /** An undo does not wait here. The final verification reports a node that has a fault. */
  void awaitMesh() {
    NodeState node = context.observer().own();
    Optional<String> ingressId = context.ingressId();
    if (!context.isUndoing() && node.meshFault(ingressId).isPresent()) {
      String goal = ingressId.isPresent() ? "hold" : "let go of";
      context
          .observer()
          .waiter()
          .until("the node to " + goal + " the ingress network", () -> faults(ingressId));
      node = context.observer().own();
    }
    context.notes().put(REPORTS, node.id(), node);
  }

  private List<String> faults(Optional<String> ingressId) {
    NodeState node = context.observer().own();
    return node.meshFault(ingressId).stream()
        .map(fault -> fault + " (" + node.evidence() + ")")
        .toList();
  }
}

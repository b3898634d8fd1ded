package swarmwright.ingress;

import static swarmwright.protocol.ErrorCode.TIMEOUT;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import swarmwright.docker.Docker;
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

  /** The services are down while an undo waits, perhaps for the very node that caused it. */
  private static final Duration IN_UNDO = Duration.ofSeconds(30);

  /** A node that is down is not waited for: the services come first, and the last step names it. */
  void join() {
    String id =
        context.observer().require(context.change(NetworkChange.class).first().network()).id();
    Docker manager = context.manager();
    try {
      nudge(
          context.isUndoing() ? context.waiter().atMost(IN_UNDO) : context.waiter(),
          "every node to join the ingress network",
          () -> {
            Map<String, String> faults = new LinkedHashMap<>();
            MeshEvidence.judge(
                    id,
                    manager.nodes().listSettled(),
                    Observer.peers(manager, id),
                    context.observer().nodes(false))
                .stream()
                .filter(verdict -> verdict.node().isReady())
                .forEach(
                    verdict ->
                        verdict.fault().ifPresent(fault -> faults.put(verdict.node().id(), fault)));
            return faults;
          });
    } catch (Failure e) {
      if (!context.isUndoing() || e.code() != TIMEOUT) {
        throw e;
      }
      context.notes().shortfalls().add(e.getMessage());
    }
  }

  /**
   * An idle node sets up the ingress network only when its record changes. This touches those that
   * {@code faults} names, by ID, until it names none.
   */
  public void nudge(Waiter waiter, String goal, Supplier<Map<String, String>> faults) {
    Nodes nodes = context.manager().nodes();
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
              nodes.list().stream()
                  .filter(node -> lacking.containsKey(node.id()))
                  .forEach(
                      node ->
                          nodes.update(
                              node,
                              node.spec()
                                  .withLabel(
                                      NUDGE,
                                      node.spec().labels().containsKey(NUDGE) ? null : "true")));
            }
            return List.copyOf(lacking.values());
          });
    } finally {
      context
          .waiter()
          .persist(
              "the label " + NUDGE + " to be removed",
              () ->
                  nodes.list().stream()
                      .filter(node -> node.spec().labels().containsKey(NUDGE))
                      .forEach(node -> nodes.update(node, node.spec().withLabel(NUDGE, null))));
    }
  }

  /** After an undo, the last step names a node that is at fault. */
  void awaitMesh() {
    NodeState node = context.observer().own();
    Optional<String> ingressId = context.ingressId();
    if (!context.isUndoing() && node.meshFault(ingressId).isPresent()) {
      node = awaitMesh(context.observer(), ingressId);
    }
    context.notes().put(REPORTS, node.id(), node);
  }

  private static NodeState awaitMesh(Observer observer, Optional<String> ingressId) {
    observer
        .waiter()
        .until(
            ingressId.isPresent()
                ? "the node to hold the ingress network"
                : "the node to let go of the ingress network",
            () -> {
              NodeState node = observer.own();
              return node
                  .meshFault(ingressId)
                  .map(fault -> fault + " (" + node.evidence() + ")")
                  .stream()
                  .toList();
            });
    return observer.own();
  }
}

package swarmwright.action;

import static swarmwright.protocol.ErrorCode.TIMEOUT;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.NodeState;
import swarmwright.docker.Backend;
import swarmwright.docker.Docker;
import swarmwright.docker.Inspections;
import swarmwright.docker.Nodes;
import swarmwright.observe.Observer;
import swarmwright.observe.TrafficProbe;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.wait.Waiter;

/** Brings the nodes onto a network, and checks on each that it has let go of one or holds one. */
record Meshing(Site site) {
  private static final String NUDGE = "swarmwright.nudge";
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final Duration GOSSIP = Duration.ofSeconds(20);

  /** The services are down while an undo waits, perhaps for the very node that caused it. */
  private static final Duration IN_UNDO = Duration.ofSeconds(30);

  /** A node that is down is not waited for: the services come first, and the last step names it. */
  void join() {
    String id = new Swapping(site).present(site.networkChange().first().network()).id();
    Docker manager = site.manager();
    try {
      nudge(
          site.isUndoing() ? site.waiter().atMost(IN_UNDO) : site.waiter(),
          "every node to join the ingress network",
          () -> {
            Map<String, String> faults = new LinkedHashMap<>();
            MeshEvidence.judge(
                    id,
                    manager.nodes().listSettled(),
                    Observer.peers(manager, id),
                    site.observer().nodes(false))
                .stream()
                .filter(verdict -> verdict.node().isReady())
                .forEach(
                    verdict ->
                        verdict.fault().ifPresent(fault -> faults.put(verdict.node().id(), fault)));
            return faults;
          });
    } catch (Failure e) {
      if (!site.isUndoing() || e.code() != TIMEOUT) {
        throw e;
      }
      site.notes().shortfalls().add(e.getMessage());
    }
  }

  /**
   * An idle node sets up the ingress network only when its record changes. This touches those that
   * {@code faults} names, by ID, until it names none.
   */
  void nudge(Waiter waiter, String goal, Supplier<Map<String, String>> faults) {
    Nodes nodes = site.manager().nodes();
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
      site.waiter()
          .persist(
              "the label " + NUDGE + " to be removed",
              () ->
                  nodes.list().stream()
                      .filter(node -> node.spec().labels().containsKey(NUDGE))
                      .forEach(node -> nodes.update(node, node.spec().withLabel(NUDGE, null))));
    }
  }

  /**
   * Gossip knows of containers whose tasks have no record any more, and a node drops a port's rule
   * only on its word. Its entries can go stale, so it can only delay.
   */
  static void awaitReleased(Observer observer, List<String> networkIds) {
    networkIds.forEach(id -> awaitReleased(observer, id));
  }

  private static void awaitReleased(Observer observer, String networkId) {
    // A daemon that is not there at all is not waited for.
    observer.daemons().node();
    observer
        .waiter()
        .until(
            "the old network to be released",
            () ->
                observer
                    .daemons()
                    .readEach(
                        false,
                        docker ->
                            docker.networks().inspect(networkId).stream()
                                .flatMap(network -> network.endpoints().stream())
                                .filter(
                                    endpoint ->
                                        !endpoint.isIngressSandbox() && !endpoint.isLoadBalancer())
                                .map(
                                    endpoint ->
                                        endpoint.name()
                                            + " is attached on "
                                            + docker.info().hostname())
                                .toList())
                    .stream()
                    .flatMap(List::stream)
                    .toList());
    observer
        .waiter()
        .atMost(GOSSIP)
        .tryUntil(
            "gossip to withdraw the backends",
            () ->
                observer
                    .daemons()
                    .readEach(false, docker -> new Inspections(docker).network(networkId))
                    .stream()
                    .flatMap(Optional::stream)
                    .flatMap(detail -> detail.backends().stream())
                    .map(Backend::name)
                    .toList());
  }

  /** After an undo, the last step names a node that is at fault. */
  void awaitMesh() {
    NodeState node = site.observer().own();
    Optional<String> ingressId = site.ingressId();
    if (!site.isUndoing() && node.meshFault(ingressId).isPresent()) {
      node = awaitMesh(site.observer(), ingressId);
    }
    site.notes().reports().put(node.id(), node);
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

  void notePorts(List<Integer> ports) {
    TrafficProbe probe = new TrafficProbe(site.node(), site.waiter());
    if (probe.isPossible() && site.node().info().isActive()) {
      List<Integer> answered = probe.answering(ports, false);
      site.notes().answered().put(name(), answered);
      if (answered.size() < ports.size()) {
        site.warn(
            "Traffic is not checked on "
                + name()
                + " for "
                + Words.named(
                    "port", ports.stream().filter(port -> !answered.contains(port)).toList())
                + ": before the change, nothing answers there.");
      }
    }
  }

  /** Outside a play, a node goes by its hostname. */
  private String name() {
    return site.host().isEmpty()
        ? site.waiter().read("the node's name", site.node()::info).hostname()
        : site.host();
  }

  void provePorts() {
    Optional.ofNullable(site.notes().answered().get(name()))
        .ifPresent(ports -> new TrafficProbe(site.node(), site.waiter()).answering(ports, true));
  }
}

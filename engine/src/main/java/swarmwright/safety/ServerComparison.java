package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.SERVER_CHANGED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Docker;
import swarmwright.observe.Observer;
import swarmwright.observe.ServerSurveyor;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.swarm.NodeState;

/** Notes how the nodes are before a change, and waits for them to be so again after it. */
record ServerComparison(StepContext context) {
  /** How each host was before the change. */
  static final Notes.Topic<ServerState> BEFORE =
      new Notes.Topic<>("servers", ServerState.class, true);

  /** Reading a node starts programs, and perhaps a container. */
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  /** The keys are host names or addresses, which a rejoin does not change. */
  private Map<String, Observer> nodes() {
    Map<String, Observer> nodes = new LinkedHashMap<>();
    for (String host : context.observer().daemons().hosts()) {
      nodes.put(context.host().isEmpty() ? host : context.host(), context.observer().at(host));
    }
    return nodes;
  }

  void note(Set<String> touched) {
    for (Map.Entry<String, Observer> node : nodes().entrySet()) {
      ServerState state =
          context.read("the node's state", () -> readState(node.getValue(), touched));
      context.notes().put(BEFORE, node.getKey(), state);
    }
  }

  /** Starts a survey container only on a node that the plan touches. */
  private static ServerState readState(Observer observer, Set<String> touched) {
    NodeState node = observer.own();
    boolean readsHost =
        touched.contains(node.hostname()) || observer.daemons().hostReader().isDirect(observer);
    return ServerState.of(
        node,
        new ServerSurveyor(observer).containers(node),
        observer.daemons().node().containers().list(),
        readsHost ? new ServerSurveyor(observer).host(node) : Optional.empty());
  }

  void compare(Set<String> touched, Expected expected) {
    Map<String, Observer> pending = nodes();
    pending.keySet().retainAll(context.notes().all(BEFORE).keySet());
    List<String> differences =
        context.tryUntil(
            "the nodes to be as they were",
            () -> {
              List<String> found = new ArrayList<>();
              for (Map.Entry<String, Observer> node : Map.copyOf(pending).entrySet()) {
                List<String> ofNode =
                    differences(node.getKey(), node.getValue(), touched, expected);
                found.addAll(ofNode);
                if (ofNode.isEmpty()) {
                  pending.remove(node.getKey());
                }
              }
              if (!found.isEmpty()) {
                context.waiter().time().sleep(BETWEEN_LOOKS);
              }
              return found;
            });
    if (!differences.isEmpty()) {
      throw new Failure(
          SERVER_CHANGED,
          "The change is made, but not all is as it was. "
              + differences.stream().map(Words::sentence).collect(Collectors.joining(" "))
              + " Fix that, or ask for the old settings.");
    }
    checkReservedRanges(expected);
  }

  private void checkReservedRanges(Expected expected) {
    Set<String> intruders = new TreeSet<>();
    nodes()
        .forEach(
            (name, observer) -> {
              Optional<ServerState> before = context.notes().find(BEFORE, name);
              if (before.isPresent() && !expected.reserved().isEmpty()) {
                NodeState now = context.read("the node's state", observer::own);
                intruders.addAll(before.get().intruders(now, expected));
              }
            });
    if (!intruders.isEmpty()) {
      throw new Failure(
          SERVER_CHANGED,
          "The change is made, but "
              + Words.list(List.copyOf(intruders))
              + " came into a reserved range meanwhile. Renumber again to move that too.");
    }
  }

  private List<String> differences(
      String name, Observer observer, Set<String> touched, Expected expected) {
    Docker docker = observer.daemons().node();
    String hostname = docker.info().hostname();
    ServerState before = context.notes().find(BEFORE, name).orElseThrow();
    return Stream.concat(
            before.differences(readState(observer, touched), expected).stream(),
            ServerState.changedImages(docker.containers().list(), expected).stream())
        .map(difference -> "On " + hostname + ", " + difference)
        .toList();
  }
}

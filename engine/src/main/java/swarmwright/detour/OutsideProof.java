package swarmwright.detour;

import static swarmwright.protocol.ErrorCode.DETOUR_UNUSABLE;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import swarmwright.detour.Client.Attempt;
import swarmwright.docker.Node;
import swarmwright.docker.Port;
import swarmwright.observe.Waiter;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.services.ServiceChange;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Member;

/**
 * Before a node switches its ports to another path, connects to them from another machine by both
 * paths. A node's own connections pass none of the rules for forwarded packets, so they cannot show
 * what its firewall does to a client.
 *
 * @param address the node to connect to; empty for all
 */
record OutsideProof(StepContext context, Optional<String> address) {
  /** The node has proved the detour from inside already, so a longer wait would change nothing. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** In a play the ready nodes form a ring, and each connects to the next. */
  static Optional<String> triedBy(Member member, ClusterState swarm, Optional<String> only) {
    List<Node> ring =
        swarm.nodes().stream()
            .filter(Node::isReady)
            .sorted(Comparator.comparing(Node::reachedAt))
            .toList();
    return IntStream.range(0, ring.size())
        .filter(
            i ->
                ring.get(i).id().equals(member.id())
                    || ring.get(i).reachedAt().equals(member.address()))
        .mapToObj(i -> ring.get((i + 1) % ring.size()).reachedAt())
        .filter(next -> only.orElse(next).equals(next))
        .findFirst();
  }

  void proveDetour() {
    prove(
        context.waiter().atMost(PATIENCE),
        "The detour cannot be built: %s. Check that node's firewall rules for forwarded packets.",
        (inUse, onTrial) ->
            inUse == onTrial
                ? Optional.empty()
                : Optional.of(
                    inUse
                        ? "answers another machine through the routing mesh, and not through the"
                            + " detour"
                        : "is closed to another machine, and the detour would open it"));
  }

  void proveMesh() {
    prove(
        context.waiter(),
        "The detour cannot be taken down: %s. Check that the service's new tasks run, and that the"
            + " node's firewall lets forwarded packets reach them.",
        (inUse, onTrial) ->
            Optional.of(
                    "answers another machine through the detour, and not through the routing mesh")
                .filter(unused -> inUse && !onTrial));
  }

  /** Says what is wrong with a port, given whether it answers on each path. */
  private interface Judge {
    Optional<String> fault(boolean inUse, boolean onTrial);
  }

  private void prove(Waiter waiter, String failure, Judge judge) {
    Client client = context.device(Client.class).orElseThrow();
    List<Attempt> open = attempts(client);
    List<String> faults =
        waiter.tryUntil("the ports to answer from outside", () -> tryAll(client, open, judge));
    if (!faults.isEmpty()) {
      throw new Failure(
          DETOUR_UNUSABLE,
          failure.formatted(
              faults.get(0)
                  + (faults.size() > 1 ? ", as do " + (faults.size() - 1) + " more" : "")));
    }
  }

  private List<Attempt> attempts(Client client) {
    List<Port> ports = context.change(ServiceChange.class).redirect().orElseThrow().tcpPorts();
    List<String> nodes =
        address
            .map(List::of)
            .orElseGet(
                () ->
                    context.listNodes().stream()
                        .filter(Node::isReady)
                        .map(Node::reachedAt)
                        .toList());
    List<Attempt> attempts = new ArrayList<>();
    for (String node : nodes) {
      if (client.isAt(node)) {
        context.warn(
            "The engine runs on "
                + node
                + ", so that node's ports are proved only from the node itself. Under the role,"
                + " another node connects to them.");
      } else {
        ports.forEach(port -> attempts.add(new Attempt(node, port.published(), false)));
      }
    }
    return attempts;
  }

  /** Removes the ports that pass from {@code open}, and says what is wrong with the others. */
  private List<String> tryAll(Client client, List<Attempt> open, Judge judge) {
    Optional<Set<Attempt>> answered =
        client.connect(
            open.stream().flatMap(attempt -> Stream.of(attempt, asTrial(attempt))).toList());
    if (answered.isEmpty()) {
      context.warn(
          "The engine may not use source ports below 1024, so the ports are proved only from each"
              + " node itself. Run it as root.");
      return List.of();
    }
    List<String> faults = new ArrayList<>();
    Set<Integer> unreached = new TreeSet<>();
    for (Attempt attempt : List.copyOf(open)) {
      boolean inUse = answered.get().contains(attempt);
      boolean onTrial = answered.get().contains(asTrial(attempt));
      judge
          .fault(inUse, onTrial)
          .ifPresentOrElse(
              fault ->
                  faults.add(
                      "TCP port " + attempt.port() + " of " + attempt.address() + " " + fault),
              () -> open.remove(attempt));
      if (!inUse && !onTrial) {
        unreached.add(attempt.port());
      }
    }
    if (!unreached.isEmpty()) {
      context.warn(
          "On some nodes, another machine gets no answer from TCP "
              + Words.named("port", unreached)
              + " by either path. There the paths are proved only from the node itself.");
    }
    return faults;
  }

  private static Attempt asTrial(Attempt attempt) {
    return new Attempt(attempt.address(), attempt.port(), true);
  }
}

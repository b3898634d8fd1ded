package swarmwright.probe;

import static swarmwright.protocol.ErrorCode.PATH_BLOCKED;
import static swarmwright.protocol.ErrorCode.PATH_MTU;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import swarmwright.address.Subnet;
import swarmwright.docker.Info;
import swarmwright.plan.Notes;
import swarmwright.plan.Obstacles;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.swarm.Member;

/** Tests the paths between nodes with real packets, before a change and after it. */
record PathCheck(StepContext context) {
  /**
   * After a sole manager restarts, the other nodes retry gossip with it once a minute, and it needs
   * up to 30 s more to learn their addresses.
   */
  private static final Duration GOSSIP = Duration.ofSeconds(110);

  /** Rounds are spaced out because each one adds lines to the peers' logs. */
  private static final Duration BETWEEN_ROUNDS = Duration.ofSeconds(2);

  /** The hops from one node that passed the probe before the change. */
  record Worked(Set<Hop> hops) {}

  // These notes are keyed by node address.
  static final Notes.Topic<Sent> SENT = new Notes.Topic<>("sent", Sent.class, true);
  static final Notes.Topic<Received> RECEIVED = new Notes.Topic<>("received", Received.class, true);
  static final Notes.Topic<Worked> WORKED = new Notes.Topic<>("worked", Worked.class, true);

  private Set<Hop> worked() {
    return context.notes().all(WORKED).values().stream()
        .flatMap(each -> each.hops().stream())
        .collect(Collectors.toSet());
  }

  private Optional<Member> self(ProbeScope scope) {
    Info info = context.waiter().read("the daemon's state", context.node()::info);
    return Subnet.address(info.nodeAddress()).flatMap(scope::at);
  }

  void send(ProbeScope scope) {
    Optional<Wire> wire = context.device(Wire.class);
    Optional<Member> self = self(scope);
    if (wire.isEmpty() || self.isEmpty()) {
      return;
    }
    context
        .waiter()
        .atMost(GOSSIP)
        .tryUntil(
            "the paths to work as before",
            () -> {
              Sent sent = wire.get().send(context.node(), self.get(), scope);
              context.notes().put(SENT, self.get().address(), sent);
              List<String> regressions = regressions(self.get(), sent, scope);
              if (!regressions.isEmpty()) {
                context.waiter().time().sleep(BETWEEN_ROUNDS);
              }
              return regressions;
            });
  }

  /** Lists the paths from this node that worked before the change and fail now. */
  private List<String> regressions(Member self, Sent sent, ProbeScope scope) {
    Set<String> peers = new HashSet<>();
    for (Hop hop : worked()) {
      if (hop.from().equals(self.address())) {
        boolean isForgotten = hop.channel().isRoundTrip() && sent.strangers().contains(hop.to());
        for (Leg leg : sent.legs()) {
          if (leg.to().equals(hop.to())
              && !leg.passed().getOrDefault(hop.channel(), !isForgotten)) {
            peers.add(hop.to());
          }
        }
      }
    }
    return scope.names(peers).stream().map(name -> "the path to " + name).toList();
  }

  void collect(ProbeScope scope) {
    Optional<Wire> wire = context.device(Wire.class);
    Optional<Member> self = self(scope);
    if (wire.isPresent() && self.isPresent()) {
      Map<String, Sent> sent = context.notes().all(SENT);
      Supplier<Received> collect =
          () -> wire.get().collect(context.node(), self.get(), scope, sent);
      Received received = context.waiter().read("the packets that have arrived", collect);
      context.notes().put(RECEIVED, self.get().address(), received);
    }
  }

  void require(ProbeScope scope, RequiredPaths required) {
    Paths paths = takePaths(scope);
    paths.untested().forEach(context::warn);
    Set<Hop> causes = paths.causes();
    Obstacles obstacles = new Obstacles();
    if (causes.stream().anyMatch(required::isOn)) {
      paths.blockages().forEach(each -> obstacles.add(PATH_BLOCKED, explain(paths, each)));
    }
    paths
        .bottleneck(required.mtu())
        .ifPresent(narrow -> obstacles.add(PATH_MTU, explain(paths, narrow)));
    obstacles.refuseIfAny(
        "use the paths that this plan needs (check_paths: false skips this check)");
    paths.blockages().forEach(each -> context.warn(explain(paths, each)));
    paths.hops().entrySet().stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .collect(Collectors.groupingBy(Hop::from, Collectors.toSet()))
        .forEach((address, hops) -> context.notes().put(WORKED, address, new Worked(hops)));
  }

  void prove(ProbeScope scope, RequiredPaths required) {
    Paths paths = takePaths(scope);
    Set<Hop> regressed = paths.causes();
    regressed.retainAll(worked());
    List<String> explanations = new ArrayList<>();
    paths.blockagesAmong(regressed).forEach(each -> explanations.add(explain(paths, each)));
    paths.bottleneck(required.mtu()).ifPresent(narrow -> explanations.add(explain(paths, narrow)));
    if (!explanations.isEmpty()) {
      throw new Failure(
          regressed.isEmpty() ? PATH_MTU : PATH_BLOCKED,
          "The change is made, but a path that worked before it does not now. "
              + String.join(" ", explanations));
    }
    Set<Hop> unproved = new HashSet<>(worked());
    unproved.removeAll(paths.hops().keySet());
    if (!unproved.isEmpty()) {
      paths.untested().forEach(context::warn);
    }
  }

  private Paths takePaths(ProbeScope scope) {
    Paths paths = new Paths(scope, context.notes().all(SENT), context.notes().all(RECEIVED));
    context.notes().clear(SENT);
    context.notes().clear(RECEIVED);
    return paths;
  }

  private static String explain(Paths paths, Blockage blockage) {
    return Words.sentence(blockage.describe(paths.scope()))
        + " "
        + Words.sentence(new Remedies(paths).of(blockage));
  }

  private static String explain(Paths paths, Bottleneck narrow) {
    return Words.sentence(narrow.describe(paths.scope()))
        + " "
        + Words.sentence(narrow.remedy(paths.scope()));
  }
}

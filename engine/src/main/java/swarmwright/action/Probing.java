package swarmwright.action;

import static swarmwright.protocol.ErrorCode.PATH_BLOCKED;
import static swarmwright.protocol.ErrorCode.PATH_MTU;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.docker.Info;
import swarmwright.path.Blockage;
import swarmwright.path.Bottleneck;
import swarmwright.path.Hop;
import swarmwright.path.Leg;
import swarmwright.path.Member;
import swarmwright.path.Paths;
import swarmwright.path.Reliance;
import swarmwright.path.Remedies;
import swarmwright.path.Roster;
import swarmwright.path.Sent;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.wire.Wire;

/** Tests the paths between nodes with real packets, before a change and after it. */
record Probing(Site site) {
  /**
   * A sole manager that has restarted is found again by gossip only at the others' next try, once a
   * minute, and learns their addresses within 30 s more.
   */
  private static final Duration GOSSIP = Duration.ofSeconds(110);

  /** Each round leaves lines in the peers' logs. */
  private static final Duration BETWEEN_ROUNDS = Duration.ofSeconds(2);

  private PathNotes notes() {
    return site.notes().paths();
  }

  private Optional<Member> self(Roster roster) {
    Info info = site.waiter().read("the daemon's state", site.node()::info);
    return Subnet.address(info.nodeAddress()).flatMap(roster::at);
  }

  void send(Roster roster) {
    Optional<Wire> wire = site.wire();
    Optional<Member> self = self(roster);
    if (wire.isEmpty() || self.isEmpty()) {
      return;
    }
    site.waiter()
        .atMost(GOSSIP)
        .tryUntil(
            "the paths to work as before",
            () -> {
              Sent sent = wire.get().send(site.node(), self.get(), roster);
              notes().sent().put(self.get().address(), sent);
              List<String> lapses = lapses(self.get(), sent, roster);
              if (!lapses.isEmpty()) {
                site.waiter().time().sleep(BETWEEN_ROUNDS);
              }
              return lapses;
            });
  }

  /** What this node can see by itself to have worked, and to work no more. */
  private List<String> lapses(Member self, Sent sent, Roster roster) {
    Set<String> peers = new HashSet<>();
    for (Hop hop : notes().worked()) {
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
    return roster.names(peers).stream().map(name -> "the path to " + name).toList();
  }

  void collect(Roster roster) {
    Optional<Wire> wire = site.wire();
    Optional<Member> self = self(roster);
    if (wire.isPresent() && self.isPresent()) {
      notes()
          .received()
          .put(
              self.get().address(),
              site.waiter()
                  .read(
                      "the packets that have arrived",
                      () -> wire.get().collect(site.node(), self.get(), roster, notes().sent())));
    }
  }

  void require(Roster roster, Reliance reliance) {
    Paths paths = takePaths(roster);
    paths.untested().forEach(site::warn);
    Set<Hop> causes = paths.causes();
    Obstacles obstacles = new Obstacles();
    if (causes.stream().anyMatch(reliance::isOn)) {
      paths.blockages().forEach(each -> obstacles.add(PATH_BLOCKED, account(paths, each)));
    }
    paths
        .bottleneck(reliance.mtu())
        .ifPresent(narrow -> obstacles.add(PATH_MTU, account(paths, narrow)));
    obstacles.refuseIfAny(
        "use the paths that this plan needs (check_paths: false skips this check)");
    paths.blockages().forEach(each -> site.warn(account(paths, each)));
    for (Map.Entry<Hop, Boolean> hop : paths.hops().entrySet()) {
      if (hop.getValue()) {
        notes().worked().add(hop.getKey());
      }
    }
  }

  void prove(Roster roster, Reliance reliance) {
    Paths paths = takePaths(roster);
    Set<Hop> lapsed = paths.causes();
    lapsed.retainAll(notes().worked());
    List<String> accounts = new ArrayList<>();
    paths.blockagesAmong(lapsed).forEach(each -> accounts.add(account(paths, each)));
    paths.bottleneck(reliance.mtu()).ifPresent(narrow -> accounts.add(account(paths, narrow)));
    if (!accounts.isEmpty()) {
      throw new Failure(
          lapsed.isEmpty() ? PATH_MTU : PATH_BLOCKED,
          "The change is made, but a path that worked before it does not now. "
              + String.join(" ", accounts));
    }
    Set<Hop> unproved = new HashSet<>(notes().worked());
    unproved.removeAll(paths.hops().keySet());
    if (!unproved.isEmpty()) {
      paths.untested().forEach(site::warn);
    }
  }

  private Paths takePaths(Roster roster) {
    Paths paths = new Paths(roster, notes().sent(), notes().received());
    notes().sent().clear();
    notes().received().clear();
    return paths;
  }

  private static String account(Paths paths, Blockage blockage) {
    return Words.sentence(blockage.describe(paths.roster()))
        + " "
        + Words.sentence(new Remedies(paths).of(blockage));
  }

  private static String account(Paths paths, Bottleneck narrow) {
    return Words.sentence(narrow.describe(paths.roster()))
        + " "
        + Words.sentence(narrow.remedy(paths.roster()));
  }
}

package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.AddressPool;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Network;
import swarmwright.docker.Pool;
import swarmwright.network.SubnetRequests;
import swarmwright.plan.Obstacles;
import swarmwright.swarm.NodeState;

/** Moves docker0 and the daemon's default address pools out of the reserved ranges. */
public final class DaemonSubnets {
  private static final String POOLS = "new local networks";

  /** Room for 32 networks. Docker's own pools hold 31. */
  private static final int BLOCK = 19;

  /** Room for 8, if the pool has no more. */
  private static final int TIGHT_BLOCK = 21;

  private static final int NETWORK = 24;

  private DaemonSubnets() {}

  public static Supplier<BridgeIntent.Daemon> of(
      BridgeIntent.Daemon daemon,
      BridgeSurvey survey,
      List<Subnet> reserved,
      SubnetRequests picks) {
    NodeState node = survey.node();
    DaemonSettings settings = withoutDrift(daemon, survey, reserved);
    // The file may be ahead of the daemon, after a kill or somebody's edit.
    List<Subnet> running = node.docker0().map(copy -> copy.spec().subnets()).orElse(List.of());
    Optional<Subnet> bridge =
        Subnet.around(settings.bip()).or(() -> running.stream().filter(Subnet::isIpv4).findFirst());
    List<AddressPool> pools =
        settings.addressPools().isEmpty() ? survey.info().addressPools() : settings.addressPools();
    Predicate<Subnet> isReserved = subnet -> reserved.stream().anyMatch(subnet::overlaps);
    bridge.ifPresent(subnet -> picks.avoid(List.of(claim(subnet, Network.DOCKER0, node))));
    pools.stream()
        .flatMap(pool -> Subnet.around(pool.base()).stream())
        .filter(range -> isReserved.test(range) || range.prefixLength() >= BLOCK)
        .forEach(range -> picks.avoid(List.of(claim(range, POOLS, node))));

    Function<Subnet, Supplier<Subnet>> pick =
        old ->
            picks.need(
                Network.DOCKER0, 0, node.key(), true, old.prefixLength(), tightest(old, settings));
    Optional<Supplier<Subnet>> nextBridge = bridge.filter(isReserved).map(pick);
    List<AddressPool> kept = pools.stream().filter(pool -> !pool.overlapsAny(reserved)).toList();
    boolean losesPools =
        AddressPool.orBuiltIn(pools).stream().anyMatch(pool -> pool.overlapsAny(reserved));
    Optional<Supplier<Subnet>> block =
        losesPools
            ? Optional.of(
                picks.needRoom(
                    POOLS,
                    node.key(),
                    blockFor(networksIn(pools) - (kept.isEmpty() ? 0 : networksIn(kept))),
                    TIGHT_BLOCK))
            : Optional.empty();
    boolean runsInReserved =
        running.stream().anyMatch(isReserved)
            || AddressPool.orBuiltIn(survey.info().addressPools()).stream()
                .anyMatch(pool -> pool.overlapsAny(reserved));
    if (nextBridge.isEmpty()
        && block.isEmpty()
        && !runsInReserved
        && settings.equals(daemon.settings())) {
      return () -> daemon;
    }
    return () -> {
      DaemonSettings wanted = settings;
      if (nextBridge.isPresent()) {
        Subnet old = bridge.orElseThrow();
        Subnet next = nextBridge.get().get();
        String address =
            settings.bip().isEmpty()
                ? next.firstHost()
                : old.carry(settings.bip().replaceFirst("/.*", ""), next);
        wanted =
            wanted.withBridge(
                address + "/" + next.prefixLength(),
                old.carry(settings.fixedCidr(), next),
                old.carry(settings.defaultGateway(), next));
      }
      if (block.isPresent()) {
        AddressPool added = new AddressPool(block.get().get().toString(), NETWORK);
        wanted = wanted.withPools(Stream.concat(kept.stream(), Stream.of(added)).toList());
      }
      return new BridgeIntent.Daemon(daemon.survey(), Optional.of(wanted));
    };
  }

  /**
   * If daemon.json was overwritten, the next restart would bring reserved addresses back. This
   * restores the settings that the daemon still runs with, so that nothing moves again.
   */
  private static DaemonSettings withoutDrift(
      BridgeIntent.Daemon daemon, BridgeSurvey survey, List<Subnet> reserved) {
    DaemonSettings settings = daemon.settings();
    List<AddressPool> running = survey.info().addressPools();
    boolean losesPools =
        !running.isEmpty()
            && running.stream().noneMatch(pool -> pool.overlapsAny(reserved))
            && daemon.survey().nextPools(running).stream()
                .anyMatch(pool -> pool.overlapsAny(reserved));
    if (losesPools) {
      settings = settings.withPools(running);
    }
    Optional<Subnet> inFile = Subnet.around(settings.bip());
    boolean losesBridge =
        inFile
            .map(subnet -> reserved.stream().anyMatch(subnet::overlaps))
            .orElse(
                losesPools
                    && !daemon.survey().flags().contains("bip")
                    && !daemon.survey().namesBridge());
    for (Pool pool :
        survey.node().docker0().flatMap(current -> current.spec().firstPool()).stream().toList()) {
      Subnet current = Subnet.around(pool.subnet()).orElseThrow();
      if (losesBridge && reserved.stream().noneMatch(current::overlaps)) {
        Subnet old = inFile.orElse(current);
        settings =
            settings.withBridge(
                pool.gatewayOrUsual().orElseThrow() + "/" + current.prefixLength(),
                old.carry(settings.fixedCidr(), current),
                old.carry(settings.defaultGateway(), current));
      }
    }
    return settings;
  }

  private static long networksIn(List<AddressPool> pools) {
    return AddressPool.orBuiltIn(pools).stream()
        .mapToLong(
            pool ->
                Subnet.around(pool.base())
                    .filter(Subnet::isIpv4)
                    .map(range -> 1L << Math.max(0, pool.size() - range.prefixLength()))
                    .orElse(0L))
        .sum();
  }

  private static int blockFor(long networks) {
    return Math.max(
        0, Math.min(BLOCK, Subnet.prefixFor(Math.max(1, networks) << (Integer.SIZE - NETWORK))));
  }

  static void warnOfLessRoom(DaemonEdit edit, Obstacles obstacles) {
    long before = networksIn(edit.before().addressPools());
    long after = networksIn(edit.after().addressPools());
    if (after < before && !edit.after().addressPools().isEmpty()) {
      obstacles.warn(
          "The pool leaves a node room for "
              + after
              + " new local networks, where it had room for "
              + before
              + " in all. A larger pool would give more.");
    }
  }

  private static int tightest(Subnet old, DaemonSettings settings) {
    int keeping =
        Math.min(
            old.prefixKeeping(settings.bip().replaceFirst("/.*", "")),
            old.prefixKeeping(settings.defaultGateway()));
    return settings.fixedCidr().isEmpty()
        ? Math.max(old.prefixLength(), Math.min(SubnetRequests.WHOLE_BRIDGE, keeping))
        : old.prefixLength();
  }

  private static Claim claim(Subnet subnet, String name, NodeState node) {
    return new Claim(subnet, Claim.Kind.BRIDGE, name, node.key(), node.hostname(), false);
  }
}

package swarmwright.pipeline;

import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import swarmwright.address.AddressSpace;
import swarmwright.address.Claim;
import swarmwright.address.Demand;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.gwbridge.BridgeIntent;
import swarmwright.gwbridge.BridgePlanner;
import swarmwright.gwbridge.DaemonSubnets;
import swarmwright.gwbridge.PoolIntent;
import swarmwright.network.AddressGuards;
import swarmwright.network.AddressMove;
import swarmwright.network.DesiredNetwork;
import swarmwright.network.NetworkIntent;
import swarmwright.network.NetworkPlanner;
import swarmwright.network.SubnetRequests;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Unfinished;
import swarmwright.swarm.Claims;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/**
 * Picks a subnet from the pool for each network that must move and for which the request names
 * none.
 */
final class SubnetPlanner {
  private static final int NEW_NETWORK = 24;

  private final Intent intent;
  private final Observation seen;
  private final Optional<Unfinished> journal;
  private final Obstacles obstacles;
  private final List<Claim> reserved;
  private final AddressSpace present;
  private final SubnetRequests picks = new SubnetRequests();

  private SubnetPlanner(
      Intent intent, Observation seen, Optional<Unfinished> journal, Obstacles obstacles) {
    this.intent = intent;
    this.seen = seen;
    this.journal = journal;
    this.obstacles = obstacles;
    reserved = AddressGuards.reserved(intent.ranges().reserved(), obstacles);
    present = AddressMove.intended(seen, List.of());
    picks.avoid(reserved);
    picks.avoid(present.claims());
  }

  /** The same intent with its subnets named, or as it was if there is an obstacle. */
  static Intent resolve(
      Intent intent, Observation seen, Optional<Unfinished> journal, Obstacles obstacles) {
    Stream<DesiredNetwork> allDesired =
        Stream.concat(
            intent.networks().stream().map(NetworkIntent::desired),
            intent.bridges().stream().map(BridgeIntent::desired));
    boolean picksAny =
        intent.ranges().evicts()
            || allDesired.anyMatch(
                desired -> desired.addressing() == DesiredNetwork.Addressing.AUTO);
    return picksAny ? new SubnetPlanner(intent, seen, journal, obstacles).resolve() : intent;
  }

  private Intent resolve() {
    List<Subnet> pool = AddressGuards.pool(intent.ranges().pool(), obstacles);
    List<Supplier<NetworkIntent>> networks =
        intent.networks().stream().map(this::ofNetwork).toList();
    List<Supplier<BridgeIntent>> bridges = intent.bridges().stream().map(this::ofBridge).toList();
    if (!obstacles.isEmpty() || !picks.settle(pool, obstacles)) {
      return intent;
    }
    return new Intent(
        networks.stream().map(Supplier::get).toList(),
        bridges.stream().map(Supplier::get).toList(),
        intent.managers(),
        intent.unread(),
        intent.patience(),
        intent.ranges(),
        intent.accepted());
  }

  private Supplier<NetworkIntent> ofNetwork(NetworkIntent asked) {
    NetworkPlanner proposal = new NetworkPlanner(asked, intent.scope(), seen, journal);
    Supplier<DesiredNetwork> desired =
        place(
            asked.desired(),
            proposal.basis(),
            proposal.node(),
            proposal.demand(),
            proposal.fixedAddresses());
    return () -> asked.with(desired.get());
  }

  private Supplier<BridgeIntent> ofBridge(BridgeIntent asked) {
    BridgePlanner proposal = Planner.bridgePlanner(asked, intent, seen, journal);
    Supplier<DesiredNetwork> desired =
        place(
            asked.desired(), proposal.basis(), asked.survey().node(), proposal.demand(), List.of());
    Optional<Supplier<BridgeIntent.Daemon>> daemon =
        asked
            .daemon()
            .map(
                own ->
                    DaemonSubnets.of(
                        own,
                        asked.survey(),
                        intent.ranges().evicts()
                            ? reserved.stream().map(Claim::subnet).toList()
                            : List.of(),
                        picks));
    Optional<Supplier<PoolIntent>> swarmPool = asked.swarmPool().map(pool -> pool.place(picks));
    return () ->
        asked.with(desired.get(), daemon.map(Supplier::get)).with(swarmPool.map(Supplier::get));
  }

  /** {@code basis} is the network as it is, or as unfinished work will leave it. */
  private Supplier<DesiredNetwork> place(
      DesiredNetwork desired,
      Optional<NetworkSpec> basis,
      NodeState node,
      Demand demand,
      List<String> fixed) {
    Optional<NetworkSpec> wanted = desired.target(basis, new Obstacles());
    if (wanted.isEmpty()) {
      return () -> desired;
    }
    NetworkSpec target = wanted.get();
    String key = target.isSwarmScoped() ? "" : node.key();
    picks.avoid(Claims.of(target, node.key(), node.hostname()));
    boolean isAuto = desired.addressing() == DesiredNetwork.Addressing.AUTO;
    int roomy = Subnet.prefixFor(2L * demand.total());
    if (target.pools().isEmpty()) {
      // Left to Docker, a new network might land in a reserved range.
      boolean isNew =
          target.configFrom().isEmpty()
              && (isAuto || (intent.ranges().evicts() && !desired.isMetBy(basis)));
      if (!isNew || intent.ranges().pool().isEmpty()) {
        return () -> desired;
      }
      int prefix = Math.min(NEW_NETWORK, roomy);
      Supplier<Subnet> subnet = picks.need(target.name(), 0, key, true, prefix, prefix);
      return () ->
          desired.at(
              target.withPools(List.of(new Pool(subnet.get().toString(), "", "", Map.of()))));
    }
    long size =
        target.subnets().stream()
            .filter(Subnet::isIpv4)
            .mapToLong(subnet -> subnet.size().longValue())
            .sum();
    Map<Integer, Supplier<Subnet>> moves = new HashMap<>();
    for (Claim claim : Claims.of(target, node.key(), node.hostname())) {
      Subnet old = claim.subnet();
      int index = target.subnets().indexOf(old);
      Optional<Claim> hit = reserved.stream().filter(claim::collidesWith).findFirst();
      boolean isCrowded = index == 0 && old.isIpv4() && demand.crowds(size);
      if (desired.addressing() == DesiredNetwork.Addressing.NAMED) {
        obstacles.addIf(
            hit.isPresent() && intent.ranges().evicts(),
            SUBNET_OVERLAP,
            "The subnet "
                + old
                + " that is asked for "
                + target.name()
                + " overlaps "
                + hit.orElse(claim)
                + ". Leave it out, and one is picked");
      } else if (isAuto
          ? hit.isPresent() || isCrowded || !present.collisionsOf(claim).isEmpty()
          : hit.isPresent() && intent.ranges().evicts()) {
        int prefix = old.isIpv4() ? Math.min(old.prefixLength(), roomy) : old.prefixLength();
        moves.put(
            index,
            picks.need(
                target.name(),
                index,
                key,
                old.isIpv4(),
                prefix,
                Math.max(prefix, tightest(target, index, fixed))));
      }
    }
    return () -> moves.isEmpty() ? desired : desired.at(moved(target, moves));
  }

  /**
   * The longest prefix that the network may be given. Only a bridge may shrink, and only so far
   * that every fixed address keeps its offset.
   */
  private static int tightest(NetworkSpec network, int index, List<String> fixed) {
    Pool pool = network.pools().get(index);
    Subnet subnet = network.subnets().get(index);
    if (!network.isBridge() || pool.isIpv6() || !pool.ipRange().isEmpty()) {
      return 0;
    }
    List<String> chosen = new ArrayList<>(fixed);
    chosen.add(pool.gateway());
    chosen.addAll(pool.auxAddresses().values());
    return chosen.stream()
        .mapToInt(subnet::prefixKeeping)
        .reduce(SubnetRequests.WHOLE_BRIDGE, Math::min);
  }

  private static NetworkSpec moved(NetworkSpec network, Map<Integer, Supplier<Subnet>> moves) {
    List<Pool> pools = new ArrayList<>(network.pools());
    moves.forEach((index, subnet) -> pools.set(index, pools.get(index).movedTo(subnet.get())));
    return network.withPools(pools);
  }
}

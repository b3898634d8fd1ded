package swarmwright.network;

import static swarmwright.protocol.ErrorCode.POOL_TOO_SMALL;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.address.SubnetPicker;
import swarmwright.docker.Network;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Words;

/** The subnets that one run needs from its pool. They are picked together, once all are known. */
public final class SubnetRequests {
  /** No Linux bridge has more than 1,023 ports, so a larger subnet offers it nothing. */
  public static final int WHOLE_BRIDGE = 21;

  /** Local networks of one name get one subnet on all their nodes. */
  private record Group(
      boolean isIpv4, int prefix, int tightPrefix, String network, Set<String> nodes) {}

  private final Map<String, Group> groups = new TreeMap<>();
  private final Set<Claim> claims = new HashSet<>();
  private final Set<String> forLater = new HashSet<>();
  private Map<String, Subnet> picked = Map.of();

  public void avoid(Collection<Claim> taken) {
    claims.addAll(taken);
  }

  /**
   * The subnet can be read after {@link #settle}.
   *
   * @param index of the pool in its network
   * @param node its key; empty for a swarm's network
   */
  public Supplier<Subnet> need(
      String network, int index, String node, boolean isIpv4, int prefix, int tightPrefix) {
    String name =
        (network.equals(Network.DOCKER0) ? "docker0" : network)
            + (index == 0 ? "" : " (subnet " + (index + 1) + ")")
            + (isIpv4 ? "" : " (IPv6)")
            + (node.isEmpty() ? "" : " on its nodes");
    Group known =
        groups.getOrDefault(name, new Group(isIpv4, prefix, tightPrefix, network, new HashSet<>()));
    known.nodes().add(node);
    groups.put(
        name,
        new Group(
            isIpv4,
            Math.min(prefix, known.prefix()),
            Math.min(tightPrefix, known.tightPrefix()),
            network,
            known.nodes()));
    return () -> Objects.requireNonNull(picked.get(name));
  }

  /** A block for future networks. If the pool is tight, the bridges shrink before this does. */
  public Supplier<Subnet> needRoom(String name, String node, int prefix, int tightPrefix) {
    forLater.add(name);
    return need(name, 0, node, true, prefix, tightPrefix);
  }

  /** Returns whether each need has its subnet. */
  public boolean settle(List<Subnet> pool, Obstacles obstacles) {
    List<Claim> inPool =
        claims.stream().filter(claim -> pool.stream().anyMatch(claim.subnet()::overlaps)).toList();
    List<SubnetPicker.Need> needs = new ArrayList<>();
    groups.forEach(
        (name, group) -> {
          Set<Subnet> taken = new HashSet<>();
          for (Claim claim : inPool) {
            boolean isSibling =
                claim.kind() == Claim.Kind.BRIDGE
                    && claim.name().equals(group.network())
                    && !group.nodes().contains("")
                    && !group.nodes().contains(claim.node());
            if (!isSibling) {
              taken.add(claim.subnet());
            }
          }
          needs.add(
              new SubnetPicker.Need(
                  name,
                  group.isIpv4(),
                  group.prefix(),
                  group.tightPrefix(),
                  taken,
                  forLater.contains(group.network())));
        });
    Optional<Map<String, Subnet>> subnets = SubnetPicker.pick(needs, pool);
    if (subnets.isEmpty()) {
      obstacles.add(
          POOL_TOO_SMALL,
          pool.isEmpty()
              ? "A new subnet is needed for "
                  + Words.list(groups.keySet())
                  + ", and there is no pool to pick from. Set pool"
              : "The pool "
                  + Words.list(pool)
                  + " is too small. "
                  + SubnetPicker.arithmetic(needs, pool));
    }
    picked = subnets.orElse(Map.of());
    return subnets.isPresent();
  }
}

package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.INVALID_SUBNET;
import static swarmwright.protocol.ErrorCode.OTHER_SWARM;
import static swarmwright.protocol.ErrorCode.SETTING_FIXED;
import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;
import static swarmwright.protocol.ErrorCode.SUBNET_TOO_SMALL;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Role;
import swarmwright.docker.Swarm;
import swarmwright.network.AddressGuards;
import swarmwright.nodes.NodeStep.InitSwarm;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.protocol.Args;
import swarmwright.protocol.Words;
import swarmwright.swarm.MemberSurvey;

/** Plans {@code state: initialized}. */
public final class InitPlanner {
  private static final int DEFAULT_SUBNET_SIZE = 24;
  private static final int LONGEST_SUBNET_SIZE = 29;

  private InitPlanner() {}

  /** {@code actual} is what the node's swarm was made with, if it manages one. */
  public static Plan plan(MembershipProcedure procedure, Optional<Swarm.Settings> actual) {
    MemberSurvey node = procedure.node;
    Swarm.Settings desired = settings(procedure.args, procedure.obstacles);
    if (actual.isPresent()) {
      Swarm.Settings existing =
          procedure
              .movedPool
              .map(MovedPool::pool)
              .map(
                  pool -> new Swarm.Settings(pool.ranges(), pool.subnetSize(), pool.dataPathPort()))
              .orElse(actual.get());
      refuseChange(
          !desired.addressPools().isEmpty()
              && !Set.copyOf(desired.addressPools()).equals(Set.copyOf(existing.addressPools())),
          "default_addr_pool " + Words.list(existing.addressPools()),
          procedure);
      refuseChange(
          procedure.args.find(MemberOptions.SUBNET_SIZE).isPresent()
              && desired.subnetSize() != existing.subnetSize(),
          "subnet_size " + existing.subnetSize(),
          procedure);
      refuseChange(
          desired.dataPathPort() != 0 && desired.dataPathPort() != existing.dataPathPort(),
          "data_path_port " + existing.dataPathPort(),
          procedure);
    } else {
      if (!node.wasAdmitted()) {
        procedure.clearFailedAttempt();
      } else if (node.info().isActive() && procedure.isForced()) {
        procedure.leave("Leave the present swarm");
      } else {
        procedure.obstacles.add(
            OTHER_SWARM,
            node.name()
                + " already belongs to the swarm at "
                + Words.list(node.info().managers().values())
                + ". Use state: left first");
      }
      procedure.checkOwnAddresses();
      procedure.checkFirewall();
      // The first subnet of the pool goes to the ingress network.
      Subnet pool =
          Subnet.parse(desired.addressPools().stream().findFirst().orElse(Swarm.USUAL_POOL));
      if (procedure.obstacles.isEmpty()) {
        procedure.checkClash(
            pool.firstFree(desired.subnetSize(), List.of()).stream().toList(),
            "Set default_addr_pool, or swarm_network_ingress for the playbook create_swarm");
      }
      Swarm.Addresses addresses = MemberOptions.addresses(procedure.args);
      InitSwarm init =
          new InitSwarm(addresses, desired, procedure.args.get(MemberOptions.AVAILABILITY));
      procedure.enter(init, "Make a new swarm with " + node.name() + " as its manager");
    }
    procedure.verify(Optional.of(Role.MANAGER), actual.isEmpty());
    return procedure.plan(
        "make " + node.name() + " the manager of such a swarm", actual.isPresent());
  }

  /**
   * Always sets a subnet size. With a pool but no size, Docker creates a swarm that can never
   * allocate a network.
   */
  private static Swarm.Settings settings(Args args, Obstacles obstacles) {
    int size = args.find(MemberOptions.SUBNET_SIZE).orElse(DEFAULT_SUBNET_SIZE);
    List<Subnet> pools = new ArrayList<>();
    for (String text : args.get(MemberOptions.ADDRESS_POOL)) {
      Optional<Subnet> parsed = AddressGuards.parse(text, "In default_addr_pool, ", obstacles);
      if (parsed.isPresent()) {
        Subnet pool = parsed.get();
        obstacles.addIf(
            !pool.isIpv4() || !pool.isRoutable(),
            INVALID_SUBNET,
            "The pool " + pool + " is not a range of IPv4 host addresses");
        obstacles.addIf(
            pool.isIpv4() && pool.prefixLength() > size,
            SUBNET_TOO_SMALL,
            "The pool " + pool + " cannot hold one /" + size + " (subnet_size)");
        for (Subnet other : pools) {
          obstacles.addIf(
              pool.overlaps(other),
              SUBNET_OVERLAP,
              "The pools " + other + " and " + pool + " overlap");
        }
        pools.add(pool);
      }
    }
    obstacles.addIf(
        size < 8 || size > LONGEST_SUBNET_SIZE,
        INVALID_SETTING,
        "subnet_size is a prefix length from 8 to " + LONGEST_SUBNET_SIZE + ", not " + size);
    Optional<Integer> port = args.find(MemberOptions.DATA_PATH_PORT);
    if (port.isPresent() && (port.get() < 1024 || port.get() > 49151)) {
      obstacles.add(
          INVALID_SETTING, "data_path_port must be from 1024 to 49151, not " + port.get());
    }
    return new Swarm.Settings(pools.stream().map(Subnet::toString).toList(), size, port.orElse(0));
  }

  private static void refuseChange(boolean differs, String setting, MembershipProcedure procedure) {
    procedure.obstacles.addIf(
        differs,
        SETTING_FIXED,
        "Its swarm has "
            + setting
            + ", which Docker cannot change. Ask for that, or leave the option out");
  }
}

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
import swarmwright.docker.Role;
import swarmwright.docker.Swarm;
import swarmwright.network.AddressGuards;
import swarmwright.nodes.NodeStep.InitSwarm;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Args;
import swarmwright.protocol.Words;
import swarmwright.swarm.MemberSurvey;

/** Plans {@code state: initialized}. */
public final class InitPlanner {
  private static final int DEFAULT_SUBNET_SIZE = 24;
  private static final int LONGEST_SUBNET_SIZE = 29;

  private InitPlanner() {}

  /** {@code actual} is what the node's swarm was made with, if it manages one. */
  public static Plan plan(MembershipProcedure proposal, Optional<Swarm.Settings> actual) {
    MemberSurvey node = proposal.node;
    Swarm.Settings desired = settings(proposal.args, proposal.obstacles);
    if (actual.isPresent()) {
      Swarm.Settings has = actual.get();
      fixed(
          !desired.addressPools().isEmpty()
              && !Set.copyOf(desired.addressPools()).equals(Set.copyOf(has.addressPools())),
          "default_addr_pool " + Words.list(has.addressPools()),
          proposal);
      fixed(
          proposal.args.find(MemberOptions.SUBNET_SIZE).isPresent()
              && desired.subnetSize() != has.subnetSize(),
          "subnet_size " + has.subnetSize(),
          proposal);
      fixed(
          desired.dataPathPort() != 0 && desired.dataPathPort() != has.dataPathPort(),
          "data_path_port " + has.dataPathPort(),
          proposal);
    } else {
      if (!node.wasAdmitted()) {
        proposal.clearFailedAttempt();
      } else if (node.info().isActive() && proposal.isForced()) {
        proposal.leave("Leave the present swarm");
      } else {
        proposal.obstacles.add(
            OTHER_SWARM,
            node.name()
                + " already belongs to the swarm at "
                + Words.list(node.info().managers().values())
                + ". Use state: left first");
      }
      proposal.checkOwnAddresses();
      proposal.checkFirewall();
      // The first subnet of the pool goes to the ingress network.
      Subnet pool =
          Subnet.parse(desired.addressPools().stream().findFirst().orElse(Swarm.USUAL_POOL));
      if (proposal.obstacles.isEmpty()) {
        proposal.checkClash(
            pool.firstFree(desired.subnetSize(), List.of()).stream().toList(),
            "Set default_addr_pool, or swarm_network_ingress for the playbook create_swarm");
      }
      proposal.steps.add(
          Step.onNode(
              new InitSwarm(
                  MemberOptions.addresses(proposal.args),
                  desired,
                  proposal.args.get(MemberOptions.AVAILABILITY)),
              "Make a new swarm with " + node.name() + " as its manager"));
    }
    proposal.verify(Optional.of(Role.MANAGER), actual.isEmpty());
    return proposal.plan(
        "make " + node.name() + " the manager of such a swarm", actual.isPresent());
  }

  /**
   * Given a pool and no size, Docker makes a swarm that can never allocate a network, so there is
   * always a size.
   */
  private static Swarm.Settings settings(Args args, Obstacles obstacles) {
    int size = args.find(MemberOptions.SUBNET_SIZE).orElse(DEFAULT_SUBNET_SIZE);
    List<Subnet> pools = new ArrayList<>();
    for (String text : args.get(MemberOptions.ADDRESS_POOL)) {
      AddressGuards.parse(text, "In default_addr_pool, ", obstacles)
          .ifPresent(
              pool -> {
                obstacles.addIf(
                    !pool.isIpv4() || !pool.isRoutable(),
                    INVALID_SUBNET,
                    "The pool " + pool + " is not a range of IPv4 host addresses");
                obstacles.addIf(
                    pool.isIpv4() && pool.prefixLength() > size,
                    SUBNET_TOO_SMALL,
                    "The pool " + pool + " cannot hold one /" + size + " (subnet_size)");
                pools.forEach(
                    other ->
                        obstacles.addIf(
                            pool.overlaps(other),
                            SUBNET_OVERLAP,
                            "The pools " + other + " and " + pool + " overlap"));
                pools.add(pool);
              });
    }
    obstacles.addIf(
        size < 8 || size > LONGEST_SUBNET_SIZE,
        INVALID_SETTING,
        "subnet_size is a prefix length from 8 to " + LONGEST_SUBNET_SIZE + ", not " + size);
    Optional<Integer> port = args.find(MemberOptions.DATA_PATH_PORT);
    port.ifPresent(
        number ->
            obstacles.addIf(
                number < 1024 || number > 49151,
                INVALID_SETTING,
                "data_path_port must be from 1024 to 49151, not " + number));
    return new Swarm.Settings(pools.stream().map(Subnet::toString).toList(), size, port.orElse(0));
  }

  private static void fixed(boolean differs, String setting, MembershipProcedure proposal) {
    proposal.obstacles.addIf(
        differs,
        SETTING_FIXED,
        "Its swarm was made with "
            + setting
            + ", which Docker cannot change. Ask for that, or leave the option out");
  }
}

package swarmwright.member;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.address.Subnet;
import swarmwright.docker.DockerException;
import swarmwright.docker.Swarm;
import swarmwright.node.NodeCode;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Step;
import swarmwright.plan.Words;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;

/** Plans {@code state: initialized}. */
final class Founding {
  private static final int DEFAULT_SUBNET_SIZE = 24;
  private static final int LONGEST_SUBNET_SIZE = 29;

  private Founding() {}

  static Change plan(Subject subject) {
    Obstacles obstacles = new Obstacles();
    Swarm.Settings wish = settings(subject.args(), obstacles);
    List<Step<Subject>> steps = new ArrayList<>();
    if (subject.info().isManager()) {
      compare(wish, subject.docker().swarm().settings(), obstacles);
    } else if (!subject.wasAdmitted()) {
      steps.addAll(subject.clearFailedAttempt(obstacles));
    } else if (subject.info().isActive() && subject.isForced()) {
      steps.add(Step.of("Leave the present swarm", Subject::leave));
    } else {
      obstacles.add(
          MemberCode.OTHER_SWARM,
          subject.name()
              + " already belongs to the swarm at "
              + Words.list(subject.info().managers().values())
              + ". Use state: left first");
    }
    if (!subject.info().isManager()) {
      AddressGuards.checkOwn(subject, obstacles);
      steps.add(
          Step.of(
              "Make a new swarm with " + subject.name() + " as its manager",
              unused -> init(subject, wish)));
    }
    obstacles.refuseIfAny("make " + subject.name() + " the manager of such a swarm");
    return new Change(
        steps,
        Map.of("state", "active", "role", "manager"),
        new Admission(subject, Optional.empty(), Optional.of(Role.MANAGER))::await);
  }

  private static void init(Subject subject, Swarm.Settings wish) {
    // Given a pool and no size, Docker makes a swarm that can never allocate a network.
    Swarm.Settings settings =
        new Swarm.Settings(
            wish.addressPools(),
            wish.subnetSize() == 0 ? DEFAULT_SUBNET_SIZE : wish.subnetSize(),
            wish.dataPathPort());
    try {
      subject
          .docker()
          .swarm()
          .init(
              MemberOptions.addresses(subject.args()),
              settings,
              MemberOptions.availability(subject.args()));
    } catch (DockerException e) {
      // If only the reply was lost, the swarm exists, and is verified like any other.
      if (subject.docker().info().isOutsideSwarm()) {
        subject.run().result().put("changed", !subject.info().isOutsideSwarm());
        throw new Failure(
            e.code(), Words.sentence(e.getMessage()) + " " + subject.name() + " is in no swarm.");
      }
    }
  }

  private static Swarm.Settings settings(Args args, Obstacles obstacles) {
    int size = args.find(MemberOptions.SUBNET_SIZE).orElse(DEFAULT_SUBNET_SIZE);
    List<Subnet> pools = new ArrayList<>();
    for (String text : args.get(MemberOptions.ADDRESS_POOL)) {
      try {
        Subnet pool = Subnet.parse(text);
        if (!pool.isIpv4() || !pool.isRoutable()) {
          obstacles.add(
              NodeCode.INVALID_SUBNET,
              "The pool " + pool + " is not a range of IPv4 host addresses");
        } else if (pool.prefixLength() > size) {
          obstacles.add(
              NodeCode.SUBNET_TOO_SMALL,
              "The pool " + pool + " cannot hold one /" + size + " (subnet_size)");
        }
        pools.stream()
            .filter(pool::overlaps)
            .forEach(
                other ->
                    obstacles.add(
                        NodeCode.SUBNET_OVERLAP,
                        "The pools " + other + " and " + pool + " overlap"));
        pools.add(pool);
      } catch (IllegalArgumentException e) {
        obstacles.add(NodeCode.INVALID_SUBNET, "In default_addr_pool, " + e.getMessage());
      }
    }
    if (size < 8 || size > LONGEST_SUBNET_SIZE) {
      obstacles.add(
          NodeCode.INVALID_SETTING,
          "subnet_size is a prefix length from 8 to " + LONGEST_SUBNET_SIZE + ", not " + size);
    }
    Optional<Integer> port = args.find(MemberOptions.DATA_PATH_PORT);
    if (port.filter(number -> number < 1024 || number > 49151).isPresent()) {
      obstacles.add(
          NodeCode.INVALID_SETTING, "data_path_port must be from 1024 to 49151, not " + port.get());
    }
    return new Swarm.Settings(
        pools.stream().map(Subnet::toString).toList(),
        args.find(MemberOptions.SUBNET_SIZE).orElse(0),
        port.orElse(0));
  }

  private static void compare(Swarm.Settings wish, Swarm.Settings actual, Obstacles obstacles) {
    if (!wish.addressPools().isEmpty()
        && !Set.copyOf(wish.addressPools()).equals(Set.copyOf(actual.addressPools()))) {
      fixed("default_addr_pool", Words.list(actual.addressPools()), obstacles);
    }
    if (wish.subnetSize() != 0 && wish.subnetSize() != actual.subnetSize()) {
      fixed("subnet_size", actual.subnetSize(), obstacles);
    }
    if (wish.dataPathPort() != 0 && wish.dataPathPort() != actual.dataPathPort()) {
      fixed("data_path_port", actual.dataPathPort(), obstacles);
    }
  }

  private static void fixed(String option, Object actual, Obstacles obstacles) {
    obstacles.add(
        MemberCode.SETTING_FIXED,
        "Its swarm was made with "
            + option
            + " "
            + actual
            + ", which Docker cannot change. Ask for that, or leave the option out");
  }
}

package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.AUTOLOCKED;
import static swarmwright.protocol.ErrorCode.GHOST_INGRESS;
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;
import static swarmwright.protocol.ErrorCode.RESTART_COMMAND_UNUSABLE;
import static swarmwright.protocol.ErrorCode.STANDALONE_CONTAINERS;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.docker.Info;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Swarm;
import swarmwright.network.AddressGuards;
import swarmwright.network.Pools;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Words;
import swarmwright.swarm.Diagnosis;

/** Checks the node itself before a rebuild. */
public final class BridgeGuards {
  private BridgeGuards() {}

  /**
   * Returns the names, by ID, of the standalone containers that a restart would stop, or that a
   * rejoin would disconnect or remove from DNS.
   */
  static Map<String, String> inTheWay(
      List<BridgeSurvey.Standalone> containers, Rebuild.Method method) {
    Map<String, String> names = new TreeMap<>();
    for (BridgeSurvey.Standalone container : containers) {
      if (method == Rebuild.Method.RESTART || container.isFoundByName() || container.isOnBridge()) {
        names.put(container.id(), container.name());
      }
    }
    return names;
  }

  static void checkNode(
      Rebuild rebuild,
      BridgeSurvey survey,
      Diagnosis diagnosis,
      boolean resumes,
      Obstacles obstacles) {
    if (!survey.info().isActive()) {
      obstacles.addIf(
          !resumes,
          NODE_NOT_READY,
          "Its swarm state is \"%s\", and the bridge is in use. %s"
              .formatted(survey.info().state(), survey.info().error()));
    } else if (rebuild.method() == Rebuild.Method.RESTART) {
      survey.restartProblem().ifPresent(why -> obstacles.add(RESTART_COMMAND_UNUSABLE, why));
      String locked =
          "The swarm is autolocked, so this manager would stay locked after a restart. ";
      survey.unlockProblem().ifPresent(why -> obstacles.add(AUTOLOCKED, locked + why));
    } else {
      obstacles.addIf(
          diagnosis.faults().contains(Diagnosis.Reason.GHOST),
          GHOST_INGRESS,
          "A deleted ingress network lives on in its daemon, and would outlive a rejoin. Use"
              + " strategy: restart");
    }
    checkContainers(rebuild, survey.containers(), obstacles);
  }

  /** Refuses settings that {@code docker_network} accepts but a gateway bridge cannot have. */
  static void checkDefinition(NetworkTransition transition, Obstacles obstacles) {
    NetworkSpec wanted = transition.to().orElseThrow();
    AddressGuards.checkIpv6Mtu(wanted, obstacles);
    if (!transition.from().map(NetworkSpec::pools).equals(Optional.of(wanted.pools()))) {
      Pools.check(wanted.pools(), true, obstacles);
    }
    obstacles.addIf(
        wanted.pools().stream().filter(pool -> !pool.isIpv6()).count() > 1,
        INVALID_SETTING,
        "A bridge takes one IPv4 subnet");
    obstacles.addIf(
        (wanted.internal() && transition.from().filter(NetworkSpec::internal).isEmpty())
            || wanted.configOnly()
            || !wanted.enableIpv4()
            || !wanted.configFrom().isEmpty(),
        INVALID_SETTING,
        "It is the tasks' way out over IPv4, so it takes none of internal, config_only, config_from"
            + " and enable_ipv4: false");
  }

  /** Every container that the rebuild interrupts must be one that it will start again. */
  public static void checkContainers(
      Rebuild rebuild, List<BridgeSurvey.Standalone> containers, Obstacles obstacles) {
    Map<String, String> found = inTheWay(containers, rebuild.method());
    containers.stream()
        .filter(each -> found.containsKey(each.id()) && each.isRemovedWhenStopped())
        .forEach(
            each ->
                obstacles.add(
                    STANDALONE_CONTAINERS,
                    "The container "
                        + each.name()
                        + " was started with --rm, and could not be brought back. Stop it first"));
    found.keySet().removeAll(rebuild.bridge().orElseThrow().containers().keySet());
    obstacles.addIf(
        !found.isEmpty(),
        STANDALONE_CONTAINERS,
        "It would interrupt the standalone "
            + Words.named("container", found.values().stream().sorted().toList())
            + ". Set restart_containers: true to have them stopped and started again");
  }

  /** The addresses that the node joined with. The API shows only the advertised one. */
  static Swarm.Addresses joinAddresses(BridgeIntent intent) {
    Swarm.Addresses given = intent.rules().addresses();
    Info info = intent.survey().info();

    Swarm.Addresses known = intent.survey().joinedWith().orElse(given);
    return new Swarm.Addresses(
        first(given.listen(), known.listen()),
        first(given.advertise(), known.advertise(), info.nodeAddress()),
        first(given.dataPath(), known.dataPath()));
  }

  private static String first(String... addresses) {
    return Stream.of(addresses).filter(address -> !address.isEmpty()).findFirst().orElse("");
  }
}

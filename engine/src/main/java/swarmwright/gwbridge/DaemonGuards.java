package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_UNUSABLE;
import static swarmwright.protocol.ErrorCode.INVALID_MTU;
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.address.Subnet;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.network.AddressGuards;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.swarm.DaemonSurvey;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/** Whether a node's daemon.json must change, and what stands in the way of that. */
final class DaemonGuards {
  private DaemonGuards() {}

  /** Empty if the file and the running daemon are both as wanted. */
  static Optional<DaemonEdit> edit(BridgeIntent asked) {
    if (asked.daemon().flatMap(BridgeIntent.Daemon::wanted).isEmpty()) {
      return Optional.empty();
    }
    NodeState node = asked.survey().node();
    DaemonSettings file = asked.daemon().get().survey().file();
    DaemonSettings wanted = asked.daemon().get().settings();
    Optional<NetworkSpec> docker0 = node.docker0().map(NetworkCopy::spec);
    boolean isLoaded =
        docker0.map(spec -> DaemonEdit.shows(spec, wanted)).orElse(true)
            && (wanted.addressPools().isEmpty()
                || wanted.addressPools().equals(asked.survey().info().addressPools()));
    return wanted.equals(file) && isLoaded
        ? Optional.empty()
        : Optional.of(new DaemonEdit(file, wanted, docker0, "").pendingOn(node));
  }

  /** The edit of unfinished work, towards what is wanted now. */
  static Optional<DaemonEdit> resumed(Optional<DaemonEdit> begun, BridgeIntent asked) {
    if (begun.isEmpty() || asked.daemon().isEmpty()) {
      return begun.or(() -> edit(asked));
    }
    DaemonSettings wanted = asked.daemon().get().wanted().orElse(begun.get().after());
    DaemonEdit edit =
        new DaemonEdit(begun.get().before(), wanted, begun.get().docker0(), begun.get().staleId());
    return Optional.of(
        asked.daemon().get().survey().file().equals(wanted)
            ? edit
            : edit.pendingOn(asked.survey().node()));
  }

  /**
   * The edit with the addresses that must follow their bridges, such as that of metrics-addr. These
   * alone make an edit, if there was none.
   *
   * @param begun the node's unfinished work, which may have moved them already
   */
  static Optional<DaemonEdit> following(
      Optional<DaemonEdit> planned,
      BridgeIntent asked,
      NetworkTransition gwbridge,
      Optional<Rebuild.Bridge> begun) {
    if (asked.daemon().isEmpty()) {
      return planned;
    }
    NodeState node = asked.survey().node();
    DaemonSurvey file = asked.daemon().get().survey();
    DaemonEdit edit =
        planned.orElseGet(
            () ->
                new DaemonEdit(file.file(), file.file(), node.docker0().map(NetworkCopy::spec), "")
                    .pendingOn(node));
    Optional<DaemonEdit> earlier = begun.flatMap(Rebuild.Bridge::daemon);
    Map<String, String> moves = new TreeMap<>();
    gatewayOf(gwbridge.to())
        .ifPresent(
            next ->
                Stream.of(gwbridge.from(), begun.flatMap(own -> own.transition().to()))
                    .flatMap(old -> gatewayOf(old).stream())
                    .forEach(old -> moves.put(old, next)));
    Subnet.address(edit.after().bip())
        .or(() -> gatewayOf(edit.docker0()))
        .ifPresent(
            next ->
                Stream.concat(
                        gatewayOf(edit.docker0()).stream(),
                        earlier.flatMap(own -> Subnet.address(own.after().bip())).stream())
                    .forEach(old -> moves.put(old, next)));
    moves
        .entrySet()
        .removeIf(
            move ->
                move.getKey().equals(move.getValue())
                    || !(file.addresses().follow(move.getKey())
                        || earlier
                            .filter(own -> own.addresses().entrySet().contains(move))
                            .isPresent()));
    if (moves.isEmpty()) {
      return planned;
    }
    return Optional.of(
        (moves.keySet().stream().anyMatch(file.addresses()::follow) ? edit.pendingOn(node) : edit)
            .moving(moves));
  }

  private static Optional<String> gatewayOf(Optional<NetworkSpec> bridge) {
    return bridge.flatMap(NetworkSpec::firstPool).flatMap(Pool::gatewayOrUsual);
  }

  static void check(
      DaemonEdit edit, DaemonSurvey survey, Rebuild.Method method, Obstacles obstacles) {
    survey.problem().ifPresent(why -> obstacles.add(DAEMON_CONFIG_UNUSABLE, why));
    obstacles.addIf(
        method != Rebuild.Method.RESTART,
        INVALID_SETTING,
        "Only a restart makes the daemon read "
            + survey.path()
            + ". Use the bridge strategy restart");
    for (String key : edit.after().keysThatDifferFrom(edit.before())) {
      // The flag of a list has the key's name in the singular.
      String flag = key.replaceFirst("s$", "");
      obstacles.addIf(
          survey.flags().contains(flag),
          DAEMON_CONFIG_UNUSABLE,
          "The daemon was started with --"
              + flag
              + ", and would not start with "
              + key
              + " in "
              + survey.path()
              + " too. Move that setting into the file first");
    }
    obstacles.addIf(
        !edit.after().bip().equals(edit.before().bip()) && survey.namesBridge(),
        DAEMON_CONFIG_UNUSABLE,
        "The daemon has the setting \"bridge\", beside which Docker takes no bip, so the default"
            + " bridge is not Docker's to move. Remove that setting first");
    obstacles.addIf(
        edit.after().mtu() != edit.before().mtu()
            && edit.after().mtu() != 0
            && edit.after().mtu() < AddressGuards.LEAST_IPV6_MTU
            && edit.docker0().filter(NetworkSpec::enableIpv6).isPresent(),
        INVALID_MTU,
        "docker0 has IPv6, which needs an MTU of at least " + AddressGuards.LEAST_IPV6_MTU);
  }
}

package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_UNUSABLE;
import static swarmwright.protocol.ErrorCode.INVALID_MTU;
import static swarmwright.protocol.ErrorCode.INVALID_SETTING;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
  static Optional<DaemonEdit> edit(BridgeIntent intent) {
    if (intent.daemon().flatMap(BridgeIntent.Daemon::wanted).isEmpty()) {
      return Optional.empty();
    }
    NodeState node = intent.survey().node();
    DaemonSettings file = intent.daemon().get().survey().file();
    DaemonSettings wanted = intent.daemon().get().settings();
    Optional<NetworkSpec> docker0 = node.docker0().map(NetworkCopy::spec);
    boolean isLoaded =
        docker0.map(spec -> DaemonEdit.shows(spec, wanted)).orElse(true)
            && (wanted.addressPools().isEmpty()
                || wanted.addressPools().equals(intent.survey().info().addressPools()));
    return wanted.equals(file) && isLoaded
        ? Optional.empty()
        : Optional.of(new DaemonEdit(file, wanted, docker0, "").pendingOn(node));
  }

  /** Continues the edit of an unfinished rebuild towards the settings that are wanted now. */
  static Optional<DaemonEdit> resumed(Optional<DaemonEdit> begun, BridgeIntent intent) {
    if (begun.isEmpty() || intent.daemon().isEmpty()) {
      return begun.or(() -> edit(intent));
    }
    DaemonSettings wanted = intent.daemon().get().wanted().orElse(begun.get().after());
    return Optional.of(
        begun.get().aimedAt(wanted, intent.daemon().get().survey().file(), intent.survey().node()));
  }

  /**
   * Adds the addresses that must move with their bridges, such as that of metrics-addr. They can
   * make an edit necessary by themselves.
   *
   * @param begun the node's unfinished work, which may have moved them already
   */
  static Optional<DaemonEdit> following(
      Optional<DaemonEdit> planned,
      BridgeIntent intent,
      NetworkTransition gwbridge,
      Optional<Rebuild.Bridge> begun) {
    if (intent.daemon().isEmpty()) {
      return planned;
    }
    NodeState node = intent.survey().node();
    DaemonSurvey file = intent.daemon().get().survey();
    DaemonEdit edit =
        planned.orElseGet(
            () ->
                new DaemonEdit(file.file(), file.file(), node.docker0().map(NetworkCopy::spec), "")
                    .pendingOn(node));
    Optional<DaemonEdit> earlier = begun.flatMap(Rebuild.Bridge::daemon);
    Map<String, String> moves = new TreeMap<>();
    Optional<String> gateway = gatewayOf(gwbridge.to());
    addMove(moves, gatewayOf(gwbridge.from()), gateway);
    addMove(moves, gatewayOf(begun.flatMap(bridge -> bridge.transition().to())), gateway);
    Optional<String> bip = Subnet.address(edit.after().bip()).or(() -> gatewayOf(edit.docker0()));
    addMove(moves, gatewayOf(edit.docker0()), bip);
    addMove(moves, earlier.flatMap(each -> Subnet.address(each.after().bip())), bip);
    Map<String, String> moved = earlier.map(DaemonEdit::addresses).orElse(Map.of());
    moves
        .entrySet()
        .removeIf(
            move ->
                move.getKey().equals(move.getValue())
                    || !(file.addresses().follow(move.getKey())
                        || moved.entrySet().contains(move)));
    if (moves.isEmpty()) {
      return planned;
    }
    return Optional.of(
        (moves.keySet().stream().anyMatch(file.addresses()::follow) ? edit.pendingOn(node) : edit)
            .moving(moves));
  }

  private static void addMove(
      Map<String, String> moves, Optional<String> old, Optional<String> next) {
    if (old.isPresent() && next.isPresent()) {
      moves.put(old.get(), next.get());
    }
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

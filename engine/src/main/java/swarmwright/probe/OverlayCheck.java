package swarmwright.probe;

import static swarmwright.protocol.ErrorCode.PATH_BLOCKED;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.plan.StepContext;
import swarmwright.probe.Wire.Exploration;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/** Checks with real packets that a member can reach others across the ingress network. */
public record OverlayCheck(StepContext context) {
  /** How long gossip may take to tell a new member and its peers about each other. */
  private static final Duration GOSSIP = Duration.ofSeconds(20);

  private static final String PORTS =
      " Allow 7946/tcp, 7946/udp and the data-path port, usually 4789/udp, between the nodes. The"
          + " playbook audit with swarm_audit_probe: true names the blocked path.";

  /** Returns whether traffic was seen to pass. Fails if the member can reach no other node. */
  public boolean check() {
    Info info = context.waiter().read("the daemon's state", context.node()::info);
    boolean isAlone = info.managers().keySet().stream().allMatch(info.nodeId()::equals);
    if (isAlone) {
      return false;
    }
    Exploration found = explore(context.node(), GOSSIP);
    if (!found.wasPossible()) {
      return false;
    }
    List<String> silent = silent(found);
    if (silent.size() == found.legs().size()) {
      throw new Failure(
          PATH_BLOCKED,
          info.hostname()
              + " has joined the swarm, but cannot pass overlay traffic: "
              + (silent.isEmpty()
                  ? "gossip has told it of no other node."
                  : "nothing comes back from " + Words.list(silent) + ".")
              + PORTS
              + " It is left a member.");
    }
    if (!silent.isEmpty()) {
      context.warn(
          info.hostname() + " cannot pass overlay traffic to " + Words.list(silent) + "." + PORTS);
    }
    if (found.lossyAbove().isPresent()) {
      int mtu = found.lossyAbove().getAsInt();
      String loss = "Packets over " + mtu + " bytes are lost between " + info.hostname();
      context.warn(
          loss
              + " and other nodes, so large requests will hang. Set swarm_network_mtu: "
              + mtu
              + ".");
    }
    return true;
  }

  /** Waits until packets cross, if that daemon is on this machine. Returns what was last seen. */
  public Exploration explore(Docker docker, Duration patience) {
    AtomicReference<Exploration> last = new AtomicReference<>(Exploration.IMPOSSIBLE);
    context
        .waiter()
        .atMost(patience)
        .tryUntil(
            "overlay traffic to pass",
            () -> {
              Exploration found =
                  context
                      .device(Wire.class)
                      .map(wire -> wire.explore(docker))
                      .orElse(Exploration.IMPOSSIBLE);
              last.set(found);
              return found.wasPossible() && found.legs().isEmpty()
                  ? List.of("it knows no other node")
                  : silent(found).stream().map(node -> "no answer from " + node).toList();
            });
    return Objects.requireNonNull(last.get());
  }

  private static List<String> silent(Exploration found) {
    return found.legs().stream()
        .filter(leg -> leg.passed().containsValue(false))
        .map(Leg::to)
        .toList();
  }
}

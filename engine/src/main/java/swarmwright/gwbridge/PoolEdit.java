package swarmwright.gwbridge;

import java.util.Optional;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.Info;
import swarmwright.docker.SwarmPool;
import swarmwright.docker.SwarmStateFile;
import swarmwright.plan.StepContext;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/**
 * A change of the swarm's pool in a node's state file, which takes a restart. Journals store it.
 */
public record PoolEdit(SwarmPool before, SwarmPool after) {
  /**
   * The node's edit with this one, if it needs it. This alone makes an edit, if there was none.
   *
   * @param begun of the node's unfinished work, which goes on unless another pool is asked for
   */
  static Optional<DaemonEdit> addTo(
      Optional<DaemonEdit> planned, BridgeIntent asked, Optional<PoolEdit> begun) {
    Optional<SwarmStateFile.Pools> file = asked.survey().swarmPools();
    if (file.isEmpty() || asked.daemon().isEmpty()) {
      return planned.map(edit -> edit.with(begun));
    }
    SwarmPool running = file.get().running();
    Optional<PoolIntent> wish = asked.swarmPool().filter(PoolIntent::edits);
    Optional<SwarmPool> after =
        wish.isEmpty()
            ? begun.map(PoolEdit::after)
            : file.get().give(wish.get().pool(), wish.get().made())
                ? begun.map(unused -> file.get().next())
                : wish.map(PoolIntent::pool);
    if (after.isEmpty()) {
      return planned;
    }
    NodeState node = asked.survey().node();
    DaemonSettings settings = asked.daemon().get().survey().file();
    DaemonEdit edit =
        planned
            .orElseGet(
                () -> new DaemonEdit(settings, settings, node.docker0().map(NetworkCopy::spec), ""))
            .with(
                Optional.of(
                    new PoolEdit(begun.map(PoolEdit::before).orElse(running), after.get())));
    return Optional.of(running.equals(after.get()) ? edit : edit.pendingOn(node));
  }

  PoolEdit reversed() {
    return new PoolEdit(/* before= */ after, /* after= */ before);
  }

  static SwarmStateFile fileOf(StepContext context) {
    Info node = context.waiter().read("the daemon's data root", context.node()::info);
    return SwarmStateFile.of(node)
        .orElseThrow(
            () ->
                new Failure(
                    ErrorCode.DAEMON_CONFIG_UNUSABLE,
                    "The folder "
                        + node.rootDir()
                        + "/swarm of "
                        + node.hostname()
                        + " cannot be read from here. Use the playbook renumber, with become."));
  }

  void verify(StepContext context) {
    SwarmStateFile file = fileOf(context);
    if (file.pools().filter(new SwarmStateFile.Pools(after, after)::equals).isEmpty()) {
      throw new Failure(
          ErrorCode.NOT_AS_REQUESTED,
          "The daemon of "
              + context.change().hostname()
              + " has not taken the swarm's pool, "
              + after
              + ", from "
              + file.path()
              + ".");
    }
  }
}

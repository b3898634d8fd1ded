package swarmwright.gwbridge;

import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_REJECTED;
import static swarmwright.protocol.ErrorCode.RESTART_COMMAND_UNUSABLE;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.DockerException;
import swarmwright.docker.SwarmState;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.platform.Command;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;
import swarmwright.run.RunOptions;
import swarmwright.swarm.NetworkCopy;

/**
 * Restarts a node's daemon. One that does not start with a new daemon.json gets the old one back.
 * If the command leaves the daemon running as it was, the node is put back without a restart.
 */
record DaemonRestart(StepContext context) {
  /** systemd does not start a unit for a minute once it has failed three times. */
  private static final Duration START_LIMIT = Duration.ofSeconds(75);

  private static final Notes.Topic<Boolean> OUT_OF_MESH =
      new Notes.Topic<>("out of mesh", Boolean.class, false);

  void restart() {
    StandaloneContainers containers = new StandaloneContainers(context);
    containers.switchPoliciesOff();
    Optional<String> before = docker0Id();
    Optional<String> problem = attempt(before);
    if (problem.isPresent() && before.isPresent() && before.equals(docker0Id())) {
      skipRestart(problem.get());
      return;
    }
    Optional<String> rejection = problem.map(this::startWithOldFile);
    if (rejection.isPresent()) {
      // The undo is planned on a manager, which the node may reach through one of the containers.
      containers.startWithDaemon();
      throw new Failure(DAEMON_CONFIG_REJECTED, rejection.get());
    }
  }

  /** The plan that follows tries the new file again, and is undone if that fails. */
  void revive() {
    attempt(Optional.empty()).map(this::startWithOldFile).ifPresent(context::warn);
  }

  /** The ID of docker0 changes at each start of the daemon. It is empty if it cannot be read. */
  private Optional<String> docker0Id() {
    try {
      return context.observer().own().docker0().map(NetworkCopy::id);
    } catch (DockerException down) {
      return Optional.empty();
    }
  }

  private void skipRestart(String problem) {
    if (!context.isUndoing()) {
      throw new Failure(RESTART_COMMAND_UNUSABLE, problem);
    }
    if (context.observer().own().meshFault(context.ingressId()).isPresent()) {
      context.notes().put(OUT_OF_MESH, context.change().hostname(), true);
      context.shortfall(
          "Published ports do not answer on "
              + context.change().hostname()
              + " until its daemon restarts. Restart it by hand, or run this again with a"
              + " restart_command that works.");
    }
  }

  /** Whether an undo has had to leave the node out of the routing mesh, and has said so. */
  boolean hasGivenUpMesh() {
    return context.notes().find(OUT_OF_MESH, context.change().hostname()).isPresent();
  }

  /** Restores the old daemon.json, starts the daemon, and returns a message that says so. */
  private String startWithOldFile(String problem) {
    Optional<DaemonEdit> edit = context.change(Rebuild.class).daemon();
    if (edit.isEmpty() || context.isUndoing()) {
      throw new Failure(RESTART_FAILED, problem);
    }

    String account =
        "The daemon did not start with %s, and has its old daemon.json back. %s"
            .formatted(edit.get().describe(), Words.sentence(problem));
    // The failed start may have moved docker0, which keeps its address unless the file names
    // another. So the tries alternate between the old file and one that names the old address.
    List<DaemonSettings> files =
        new ArrayList<>(List.of(edit.get().before(), edit.get().wayBack()));
    List<String> still =
        context
            .waiter()
            .atMost(START_LIMIT)
            .tryUntil(
                "the daemon to start with its old file",
                () -> {
                  DaemonOptions.daemonFile(context)
                      .write(files.get(0), edit.get().addressesBack(true));
                  Collections.rotate(files, 1);
                  return attempt(Optional.empty()).stream().toList();
                });
    if (!still.isEmpty()) {
      throw new Failure(
          RESTART_FAILED, account + " It does not start with that either. " + still.get(0));
    }
    return account;
  }

  /** Restarts the daemon once, and returns the problem, if any. {@code before} is docker0's ID. */
  private Optional<String> attempt(Optional<String> before) {
    Command command =
        new Command(DaemonOptions.restartCommand(context.args(), context.change().hostname()));
    Optional<String> problem =
        command.isExecutable()
            ? context
                .waiter()
                .during(
                    "the restart_command to end", () -> command.run(context.waiter().patience()))
            : Optional.of("cannot run");
    if (problem.isPresent()) {
      return Optional.of("The restart_command " + Suggestions.quote(command) + " " + problem.get());
    }
    // A command may return before the daemon has begun to stop.
    AtomicBoolean isSame = new AtomicBoolean();
    List<String> silence =
        context
            .waiter()
            .unless(isSame::get)
            .tryUntil(
                "the daemon to answer",
                () -> {
                  isSame.set(false);
                  unlockIfLocked();
                  isSame.set(before.isPresent() && before.equals(docker0Id()));
                  return isSame.get() ? List.of("it has not been restarted") : List.of();
                });
    if (isSame.get()) {
      return Optional.of(
          "The restart_command "
              + Suggestions.quote(command)
              + " succeeded, but restarted nothing");
    }
    return silence.stream()
        .findFirst()
        .map(why -> "The daemon did not come back after its restart. " + why);
  }

  private void unlockIfLocked() {
    if (context.node().info().state() == SwarmState.LOCKED) {
      Optional<String> key = context.args().find(RunOptions.UNLOCK_KEY);
      if (key.isEmpty()) {
        throw new Failure(RESTART_FAILED, "The daemon is locked. Set unlock_key");
      }
      context.node().swarm().unlock(key.get());
    }
  }
}

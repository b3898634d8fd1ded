package swarmwright.action;

import static swarmwright.protocol.ErrorCode.DAEMON_CONFIG_REJECTED;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.DaemonSettings;
import swarmwright.host.Command;
import swarmwright.plan.DaemonEdit;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Spelling;
import swarmwright.protocol.Words;

/**
 * Restarts a node's daemon. One that does not start with a new daemon.json gets the old one back.
 */
record Restarting(Site site) {
  /** systemd does not start a unit for a minute once it has failed three times. */
  private static final Duration START_LIMIT = Duration.ofSeconds(75);

  void restart() {
    StandaloneContainers containers = new StandaloneContainers(site);
    containers.switchPoliciesOff();
    Optional<String> rejection = start();
    if (rejection.isPresent()) {
      // The undo is planned on a manager, and the way there may be one of them.
      containers.startWithDaemon();
      throw new Failure(DAEMON_CONFIG_REJECTED, rejection.get());
    }
  }

  /** The plan that follows tries the new file again, and is undone if that fails. */
  void revive() {
    start().ifPresent(site::warn);
  }

  /** Says so if the daemon runs only because its old file is back. */
  private Optional<String> start() {
    Optional<String> problem = attempt();
    if (problem.isEmpty()) {
      return Optional.empty();
    }
    Optional<DaemonEdit> edit = site.rebuild().daemon();
    if (edit.isEmpty() || site.isUndoing()) {
      throw new Failure(RESTART_FAILED, problem.get());
    }

    String account =
        "The daemon did not start with "
            + edit.get().describe()
            + ", and has its old daemon.json back. "
            + Words.sentence(problem.get());
    // The failed start may have moved docker0, which keeps its address unless the file names
    // another.
    // So the old file takes turns with one that does.
    List<DaemonSettings> files =
        new ArrayList<>(List.of(edit.get().before(), edit.get().wayBack()));
    List<String> still =
        site.waiter()
            .atMost(START_LIMIT)
            .tryUntil(
                "the daemon to start with its old file",
                () -> {
                  site.access().daemonFile().write(files.get(0), edit.get().addressesBack(true));
                  Collections.rotate(files, 1);
                  return attempt().stream().toList();
                });
    if (!still.isEmpty()) {
      throw new Failure(
          RESTART_FAILED, account + " It does not start with that either. " + still.get(0));
    }
    return Optional.of(account);
  }

  private Optional<String> attempt() {
    Command command = new Command(site.access().restartCommand());
    Optional<String> problem =
        command.isExecutable()
            ? site.waiter()
                .during("the restart_command to end", () -> command.run(site.waiter().patience()))
            : Optional.of("cannot run");
    if (problem.isPresent()) {
      return Optional.of("The restart_command " + Spelling.quote(command) + " " + problem.get());
    }
    List<String> silence =
        site.waiter()
            .tryUntil(
                "the daemon to answer",
                () -> {
                  if (site.node().info().state().equals("locked")) {
                    site.node()
                        .swarm()
                        .unlock(
                            site.access()
                                .unlockKey()
                                .orElseThrow(
                                    () ->
                                        new Failure(
                                            RESTART_FAILED,
                                            "The daemon is locked. Set unlock_key")));
                  }
                  return List.of();
                });
    return silence.stream()
        .findFirst()
        .map(why -> "The daemon did not come back after its restart. " + why);
  }
}

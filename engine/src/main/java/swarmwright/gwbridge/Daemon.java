package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Connection;
import swarmwright.docker.DockerException;
import swarmwright.host.Command;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Run;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Spelling;

/** Restarts the node's daemon, and waits until it is back in the swarm. */
record Daemon(Run run) {
  void checkCommand(Obstacles obstacles) {
    List<String> argv = run.args().get(GwbridgeOptions.RESTART_COMMAND);
    Optional<String> problem = Optional.empty();
    if (!new Command(argv).isExecutable()) {
      problem =
          Optional.of(
              argv.size() == 1 && argv.get(0).contains(" ")
                  ? "it is one word. Give the program and each argument as items of a list"
                  : "there is no such program, or it is not executable");
    } else if (argv.equals(GwbridgeOptions.SYSTEMD)) {
      problem = whySystemdCannot();
    }
    problem.ifPresent(
        why ->
            obstacles.add(
                GwbridgeCode.RESTART_COMMAND_UNUSABLE,
                "The restart_command "
                    + Spelling.quote(new Command(argv))
                    + " cannot run: "
                    + why));
  }

  private Optional<String> whySystemdCannot() {
    String host = run.args().get(Connection.HOST);
    if (!host.matches("(unix://)?(/var)?/run/docker\\.sock")) {
      return Optional.of(
          "it would restart this machine's own daemon, not the one at "
              + host
              + ". Set restart_command");
    }
    if (!System.getProperty("user.name").equals("root")) {
      return Optional.of("it needs root. Use become");
    }
    return new Command(List.of("systemctl", "cat", "docker"))
        .run(run.args().get(Run.WAIT_TIMEOUT))
        .map(why -> "systemd has no unit named docker. Set restart_command");
  }

  boolean isUp() {
    try {
      return !run.docker().info().state().equals("locked");
    } catch (DockerException e) {
      if (!e.isTransient()) {
        throw e;
      }
      return false;
    }
  }

  void restart() {
    Command command = new Command(run.args().get(GwbridgeOptions.RESTART_COMMAND));
    Optional<String> problem =
        command.isExecutable()
            ? command.run(run.args().get(Run.WAIT_TIMEOUT))
            : Optional.of("cannot run");
    if (problem.isPresent()) {
      throw new Failure(
          GwbridgeCode.RESTART_FAILED,
          "The restart_command " + Spelling.quote(command) + " " + problem.get());
    }
    List<String> silence =
        run.waiter()
            .tryUntil(
                "the daemon to answer",
                () -> {
                  if (run.docker().info().state().equals("locked")) {
                    unlock();
                  }
                  return List.of();
                });
    if (!silence.isEmpty()) {
      throw new Failure(
          GwbridgeCode.RESTART_FAILED,
          "The daemon did not come back after its restart. " + silence.get(0));
    }
  }

  private void unlock() {
    run.docker()
        .swarm()
        .unlock(
            run.args()
                .find(GwbridgeOptions.UNLOCK_KEY)
                .orElseThrow(
                    () ->
                        new Failure(
                            GwbridgeCode.RESTART_FAILED, "The daemon is locked. Set unlock_key")));
  }
}

package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.JOIN_FAILED;
import static swarmwright.protocol.ErrorCode.SWARM_LOCKED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Info;
import swarmwright.docker.Role;
import swarmwright.docker.SwarmState;
import swarmwright.nodes.NodeStep.InitSwarm;
import swarmwright.nodes.NodeStep.JoinSwarm;
import swarmwright.observe.Machine;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.run.RunOptions;

/** Makes a daemon create, join, leave or unlock a swarm. */
record MembershipSteps(StepContext context) {
  /** Managers that join at once, or an election, can keep the raft group busy. */
  private static final Duration BUSY = Duration.ofSeconds(30);

  void init(InitSwarm step) {
    try {
      context.node().swarm().init(step.addresses(), step.settings(), step.availability());
    } catch (DockerException e) {
      // If only the reply was lost, the swarm exists, and is verified like any other.
      Info info = context.node().info();
      if (info.isOutsideSwarm()) {
        throw new Failure(e.code(), e.reason() + " " + info.hostname() + " is in no swarm.");
      }
    }
  }

  /** Tries each manager in turn. Docker tries only the first, and may go on trying for ever. */
  void join(JoinSwarm step) {
    Docker docker = context.node();
    Machine machine = new Machine(docker, context.read("the daemon's state", docker::info));
    String token =
        context
            .joinToken()
            .or(() -> context.args().find(MemberOptions.JOIN_TOKEN))
            .orElseGet(() -> context.read("the join token", () -> tokenFor(step.role())));
    List<String> failures = new ArrayList<>();
    for (HostPort remote : step.remotes()) {
      Optional<String> failure =
          machine
              .probe(remote)
              .or(() -> attempt(step, remote, token).map(why -> remote + ": " + why));
      if (failure.isEmpty()) {
        failures.forEach(why -> context.warn("Could not join through " + Words.sentence(why)));
        return;
      }
      failures.add(failure.get());
    }
    String name = machine.info().hostname();
    throw new Failure(
        JOIN_FAILED,
        name
            + " did not join. "
            + JoinPlanner.account(failures, name)
            + " It is in no swarm, and no join is left pending.");
  }

  private String tokenFor(Role role) {
    return role == Role.MANAGER
        ? context.manager().swarm().managerToken()
        : context.manager().swarm().workerToken();
  }

  /** Returns the reason if the join failed. */
  private Optional<String> attempt(JoinSwarm step, HostPort remote, String token) {
    List<String> refusals = new ArrayList<>();
    List<String> busy =
        context
            .waiter()
            .atMost(BUSY)
            .tryUntil(
                "the managers to admit the node", () -> tryJoin(step, remote, token, refusals));
    return Stream.concat(refusals.stream(), busy.stream()).findFirst();
  }

  /** Returns an error that is worth another try, and adds a final one to {@code refusals}. */
  private List<String> tryJoin(
      JoinSwarm step, HostPort remote, String token, List<String> refusals) {
    if (context.node().info().isActive()) {
      return List.of();
    }
    leave(true);
    try {
      context.node().swarm().join(remote.toString(), token, step.addresses(), step.availability());
    } catch (DockerException e) {
      Info now = context.read("the outcome of the join", context.node()::info);
      if (!now.isActive()) {
        leave(true);
        if (e.concernsQuorum()) {
          return List.of(e.getMessage());
        }
        refusals.add(
            now.state() == SwarmState.PENDING
                ? "no answer, and the join stayed pending"
                : e.getMessage());
      }
    }
    return List.of();
  }

  void leave(boolean erases) {
    context.until("the node to leave", () -> tryLeave(erases));
  }

  private List<String> tryLeave(boolean erases) {
    Info info = context.node().info();
    if (info.isManager() && !erases) {
      return List.of("it is still a manager");
    }
    if (!info.isOutsideSwarm()) {
      context.node().swarm().leave(erases || !info.isActive());
    }
    Info now = context.node().info();
    return now.isOutsideSwarm() ? List.of() : List.of("its state is " + now.state());
  }

  void unlock() {
    context.persist("the daemon to be unlocked", this::tryUnlock);
  }

  private void tryUnlock() {
    Info info = context.node().info();
    try {
      if (info.state() == SwarmState.LOCKED) {
        context.node().swarm().unlock(context.args().find(RunOptions.UNLOCK_KEY).orElseThrow());
      }
    } catch (DockerException e) {
      throw e.isTransient()
          ? e
          : new Failure(
              SWARM_LOCKED,
              info.hostname() + " is still locked. " + e.reason() + " Check unlock_key.");
    }
  }
}

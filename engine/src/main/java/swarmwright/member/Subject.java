package swarmwright.member;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.node.NodeCode;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Run;
import swarmwright.plan.Step;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;

/**
 * The node whose membership is in question, as it was when the run began.
 *
 * @param managerHost the daemon at {@code manager_host}, unless that is the node itself
 */
record Subject(Run run, Docker docker, Info info, Optional<Docker> managerHost) {
  static Subject observe(Run run) {
    Info info = run.docker().info();
    Optional<Docker> manager = run.args().find(MemberOptions.MANAGER_HOST).map(run::docker);
    if (manager.isPresent()) {
      Info theirs = manager.get().info();
      if (manager.get().connection().host().equals(run.docker().connection().host())
          || (info.isActive() && theirs.nodeId().equals(info.nodeId()))) {
        return new Subject(run, run.docker(), info, Optional.empty());
      }
      if (!theirs.isManager()) {
        throw new Failure(
            NodeCode.NOT_A_MANAGER,
            theirs.hostname()
                + ", the daemon at manager_host, is not a swarm manager. Nothing was changed.");
      }
    }
    return new Subject(run, run.docker(), info, manager);
  }

  String name() {
    return info.hostname();
  }

  Args args() {
    return run.args();
  }

  boolean isForced() {
    return args().get(MemberOptions.FORCE);
  }

  Machine machine() {
    return new Machine(docker, info);
  }

  /** Whether the swarm has given it an identity, even if it is out of touch now. */
  boolean wasAdmitted() {
    return info.isActive() || (info.state().equals("pending") && !info.nodeId().isEmpty());
  }

  /**
   * Whether it knows any of these nodes as its manager. That outlasts the removal of its record.
   */
  boolean followsAnyOf(List<Node> nodes) {
    return nodes.stream()
        .anyMatch(
            node -> node.id().equals(info.nodeId()) || info.managers().containsKey(node.id()));
  }

  /** What it takes to start afresh from a join that is pending or has failed. */
  List<Step<Subject>> clearFailedAttempt(Obstacles obstacles) {
    if (info.isOutsideSwarm()) {
      return List.of();
    }
    String state =
        "state " + info.state() + (info.error().isEmpty() ? "" : " (" + info.error() + ")");
    if (machine().mayHoldSwarmState() && !isForced()) {
      obstacles.add(
          MemberCode.HOLDS_SWARM_STATE,
          name()
              + " is in "
              + state
              + ", and may hold a manager's copy of a swarm, which starting afresh would erase."
              + " Mend it, or back up "
              + info.rootDir()
              + "/swarm and set force: true");
    }
    return List.of(Step.of("Clear " + state + " on " + name(), Subject::leave));
  }

  /** Makes the daemon forget its swarm. */
  void leave() {
    run.waiter()
        .until(
            name() + " to leave",
            () -> {
              if (!docker.info().isOutsideSwarm()) {
                docker.swarm().leave(true);
              }
              Info now = docker.info();
              return now.isOutsideSwarm() ? List.of() : List.of("its state is " + now.state());
            });
  }
}

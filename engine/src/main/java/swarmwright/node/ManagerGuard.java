package swarmwright.node;

import java.time.Duration;
import java.util.List;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Run;

/** Checks that a daemon can read and change the cluster. */
public final class ManagerGuard {
  /** Long enough for an election. */
  private static final Duration ELECTION = Duration.ofSeconds(20);

  private ManagerGuard() {}

  /** Returns whether it can; if not, an obstacle says why. */
  public static boolean check(Run run, Docker docker, Info info, Obstacles obstacles) {
    if (!info.isManager()) {
      obstacles.add(
          NodeCode.NOT_A_MANAGER,
          info.hostname()
              + " is not a swarm manager: "
              + switch (info.state()) {
                case "active" ->
                    "it is a worker. Run this on a manager ("
                        + String.join(", ", info.managers().values())
                        + ")";
                case "inactive" -> "it is in no swarm";
                case "locked" -> "it is locked. Run \"docker swarm unlock\" there";
                default -> "its swarm state is \"" + info.state() + "\". " + info.error();
              });
      return false;
    }

    List<String> silence =
        run.briefWaiter(ELECTION)
            .tryUntil(
                "a leader",
                () ->
                    docker.nodes().find(info.nodeId()).isPresent()
                        ? List.of()
                        : List.of("it has no node record"));
    silence.forEach(
        reason ->
            obstacles.add(
                NodeCode.NO_QUORUM,
                "The managers have no quorum, as "
                    + info.hostname()
                    + " sees it. Bring more than half of them back. "
                    + reason));
    return silence.isEmpty();
  }
}

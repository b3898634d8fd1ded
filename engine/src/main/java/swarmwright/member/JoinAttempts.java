package swarmwright.member;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import swarmwright.docker.DockerException;
import swarmwright.docker.Info;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** Tries each manager in turn. Docker tries only the first, and may go on trying for ever. */
final class JoinAttempts {
  /** Managers that join at once can find the raft group busy with another. */
  private static final int TRIES_WHILE_BUSY = 5;

  private final Subject subject;
  private final List<HostPort> candidates;
  private final Set<String> failures = new LinkedHashSet<>();

  JoinAttempts(Subject subject, List<HostPort> remotes) {
    this.subject = subject;
    this.candidates = new ArrayList<>(remotes);
  }

  /** Drops the addresses that take no connection, each of which would cost Docker 20 s. */
  void probe(Obstacles obstacles) {
    if (!subject.machine().isThisOne()) {
      return;
    }
    for (HostPort remote : List.copyOf(candidates)) {
      remote
          .probe()
          .ifPresent(
              why -> {
                failures.add(why);
                candidates.remove(remote);
              });
    }
    if (candidates.isEmpty()) {
      obstacles.add(
          MemberCode.JOIN_FAILED,
          account()
              + (subject.info().state().equals("pending")
                  ? " Its earlier join is still pending, which is not membership."
                  : ""));
    }
  }

  void make(JoinToken token) {
    for (HostPort remote : candidates) {
      if (succeeds(remote, token)) {
        failures.forEach(
            why -> subject.run().result().warn("Could not join through " + Words.sentence(why)));
        return;
      }
    }
    subject.run().result().put("changed", !subject.info().isOutsideSwarm());
    throw new Failure(
        MemberCode.JOIN_FAILED,
        subject.name()
            + " did not join. "
            + account()
            + " It is in no swarm, and no join is left pending.");
  }

  private boolean succeeds(HostPort remote, JoinToken token) {
    for (int tries = 1; ; tries++) {
      try {
        subject
            .docker()
            .swarm()
            .join(
                remote.toString(),
                token.secret(),
                MemberOptions.addresses(subject.args()),
                MemberOptions.availability(subject.args()));
        return true;
      } catch (DockerException e) {
        Info now = subject.run().waiter().read("the outcome of the join", subject.docker()::info);
        if (now.isActive()) {
          return true;
        }
        subject.leave();
        if (tries == TRIES_WHILE_BUSY || !e.getMessage().matches("(?is).*(raft|leader|quorum).*")) {
          failures.add(
              remote
                  + ": "
                  + (now.state().equals("pending")
                      ? "no answer, and the join stayed pending"
                      : e.getMessage()));
          return false;
        }
        subject.run().time().sleep(Duration.ofSeconds(tries));
      }
    }
  }

  private String account() {
    return "Tried "
        + Words.sentence(String.join("; ", failures))
        + " Check that a manager listens there, that the token is its own, and that no firewall"
        + " blocks the port from "
        + subject.name()
        + ".";
  }
}

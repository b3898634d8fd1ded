package swarmwright.docker;

import java.util.List;
import java.util.Locale;
import swarmwright.protocol.Failure;

/** An error response from a daemon, or the lack of any response. */
public final class DockerException extends Failure {
  private static final int NO_ANSWER = 0;
  private static final List<String> TRANSIENT_ERRORS =
      List.of(
          "update out of sequence",
          "does not have a leader",
          "deadline exceeded",
          "code = unavailable",
          "code = canceled",
          "context canceled",
          "raft",
          "leadership",
          "transport is closing");

  private final int status;

  DockerException(int status, String message) {
    super(status == NO_ANSWER ? DockerCode.DAEMON_UNREACHABLE : DockerCode.DOCKER_ERROR, message);
    this.status = status;
  }

  static DockerException noAnswer(String host, String reason) {
    return new DockerException(
        NO_ANSWER,
        "The Docker daemon at "
            + host
            + " did not answer: "
            + reason
            + ". Check that it runs, that docker_host is right and that this user may reach it.");
  }

  public int status() {
    return status;
  }

  public boolean isNotFound() {
    // A manager reports a swarm network that has just gone as a server error.
    return status == 404 || (status == 500 && getMessage().matches(".*: network \\w+ not found"));
  }

  public boolean isConflict() {
    return status == 409;
  }

  /** Whether a retry may succeed. A write that failed in this way may still have been committed. */
  public boolean isTransient() {
    return status == NO_ANSWER
        || status == 503
        || status == 504
        || (status == 500
            && TRANSIENT_ERRORS.stream().anyMatch(getMessage().toLowerCase(Locale.ROOT)::contains));
  }

  /** A network cannot be removed, because a container, a task or a service is on it. */
  public boolean isInUse() {
    return getMessage().matches("(?s).*(active endpoints|in use by).*");
  }

  /** The overlay exists, and takes no standalone containers. */
  public boolean isNotAttachable() {
    return getMessage().contains("not manually attachable");
  }

  /** Whether the daemon refused because it is still a manager and the quorum could be lost. */
  public boolean concernsQuorum() {
    return getMessage().matches("(?is).*(raft|leader|quorum).*");
  }

  /** Whether Docker gives this path or name as the cause. */
  public boolean names(String thing) {
    return getMessage().contains(thing);
  }

  /** A worker passes on the managers' "not found" as text, with any status. */
  public boolean isNotFoundOnManager() {
    return isNotFound() || getMessage().endsWith("not found");
  }
}

package swarmwright.network;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import swarmwright.docker.DockerException;
import swarmwright.docker.Node;
import swarmwright.docker.NodeStatus;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceMark;
import swarmwright.platform.Time;
import swarmwright.services.SavedService;

/**
 * Tells, during one wait, which stopped services may have containers that no manager lists.
 *
 * <p>Docker deletes the records of tasks that were scaled away as soon as it looks at their service
 * again, which another update or an election makes it do. Their containers live on, so only the end
 * of the grace period shows that they are gone.
 */
final class LostTasks {
  /** Docker waits 2 s before it signals a task. The rest is for the order and for the kill. */
  private static final Duration BEYOND_GRACE = Duration.ofSeconds(6);

  private final Time time;
  private final Map<String, Duration> updatedAgainAt = new HashMap<>();
  private Optional<Duration> electionAt = Optional.empty();
  private Optional<String> leader = Optional.empty();

  LostTasks(Time time) {
    this.time = time;
  }

  /** Wraps an attempt of the wait. A manager that fails to answer may be in an election. */
  Supplier<List<String>> watching(Supplier<List<String>> attempt) {
    return () -> {
      try {
        return attempt.get();
      } catch (DockerException e) {
        electionAt = Optional.of(time.uptime());
        throw e;
      }
    };
  }

  void see(List<Service> services, List<Node> nodes) {
    Optional<String> now = nodes.stream().filter(Node::isLeader).map(Node::id).findFirst();
    if ((leader.isPresent() && !leader.equals(now))
        || nodes.stream().anyMatch(node -> node.state() == NodeStatus.UNKNOWN)) {
      electionAt = Optional.of(time.uptime());
    }
    leader = now;
    services.stream()
        .filter(service -> service.previousMark() == ServiceMark.STOPPING)
        .forEach(service -> updatedAgainAt.putIfAbsent(service.id(), time.uptime()));
  }

  boolean mayBelongTo(Service service) {
    Duration longest =
        service.spec().stopGracePeriod().orElse(SavedService.USUAL_GRACE).plus(BEYOND_GRACE);
    return Stream.of(
            electionAt.filter(unused -> service.spec().mark() == ServiceMark.STOPPING),
            Optional.ofNullable(updatedAgainAt.get(service.id())))
        .flatMap(Optional::stream)
        .anyMatch(since -> !time.hasPassed(longest, since));
  }
}

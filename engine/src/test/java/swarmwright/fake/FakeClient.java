package swarmwright.fake;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.detour.Client;

/** A machine outside the swarm that connects to the nodes. */
public final class FakeClient implements Client {
  /** The address of the node that the engine runs on, if it does. */
  public String address = "";

  public boolean isRoot = true;

  private final FakeSwarm swarm;

  FakeClient(FakeSwarm swarm) {
    this.swarm = swarm;
  }

  @Override
  public boolean isAt(String node) {
    return node.equals(address);
  }

  @Override
  public Optional<Set<Attempt>> connect(List<Attempt> attempts) {
    return Optional.of(attempts.stream().filter(this::isAnswered).collect(Collectors.toSet()))
        .filter(unused -> isRoot);
  }

  private boolean isAnswered(Attempt attempt) {
    return swarm.daemons.stream()
        .filter(daemon -> daemon.address().equals(attempt.address()))
        .anyMatch(daemon -> daemon.steering.answers("tcp/" + attempt.port(), attempt.isTrial()));
  }
}

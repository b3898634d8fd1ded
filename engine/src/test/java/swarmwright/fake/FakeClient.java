package swarmwright.fake;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.detour.Client;
import swarmwright.services.PortRedirect;

/** A machine outside the swarm that connects to the nodes. */
public final class FakeClient implements Client {
  /** The node that the engine runs on, if it does. */
  public FakeDaemon home;

  public boolean isRoot = true;

  public final List<PortRedirect> ended = new ArrayList<>();

  private final FakeSwarm swarm;

  FakeClient(FakeSwarm swarm) {
    this.swarm = swarm;
  }

  @Override
  public boolean isAt(String node) {
    return home != null && List.of(home.address(), home.advertised()).contains(node);
  }

  @Override
  public Optional<Set<Attempt>> connect(List<Attempt> attempts) {
    return Optional.of(attempts.stream().filter(this::isAnswered).collect(Collectors.toSet()))
        .filter(unused -> isRoot);
  }

  @Override
  public void endForwarded(PortRedirect redirect) {
    ended.add(redirect);
  }

  private boolean isAnswered(Attempt attempt) {
    return swarm.daemons.stream()
        .filter(daemon -> daemon.address().equals(attempt.address()))
        .anyMatch(daemon -> daemon.steering.answers("tcp/" + attempt.port(), attempt.isTrial()));
  }
}

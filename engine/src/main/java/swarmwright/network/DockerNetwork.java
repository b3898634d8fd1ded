package swarmwright.network;

import java.util.List;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.protocol.Option;

/** The module docker_network. */
public final class DockerNetwork implements Operation {
  @Override
  public String name() {
    return "docker_network";
  }

  @Override
  public List<Option<?>> options() {
    return NetworkOptions.withTaskOptions(NetworkOptions.ALL);
  }

  @Override
  public void perform(Run run) {
    NetworkWish wish = NetworkWish.of(run.args());
    Convergence convergence = new Convergence(run);
    Change change = convergence.plan(wish);
    Obstacles obstacles = new Obstacles();
    convergence.check(change, List.of(change), obstacles);
    obstacles.refuseIfAny(change.action());
    convergence.apply(change).keys().forEach(run.result()::put);
  }
}

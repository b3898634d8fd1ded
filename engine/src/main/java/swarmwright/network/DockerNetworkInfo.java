package swarmwright.network;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Network;
import swarmwright.plan.Operation;
import swarmwright.plan.Run;
import swarmwright.protocol.Option;

/** The module docker_network_info. */
public final class DockerNetworkInfo implements Operation {
  private static final Option<String> NAME = Option.text("name").required();

  @Override
  public String name() {
    return "docker_network_info";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(NAME);
  }

  @Override
  public void perform(Run run) {
    Optional<Network> network =
        new Inventory(run)
            .network(run.args().get(NAME))
            .flatMap(listed -> run.docker().networks().inspect(listed.id()));
    run.result().put("exists", network.isPresent());
    run.result().put("network", network.map(Network::document).orElse(null));
  }
}

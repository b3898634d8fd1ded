package swarmwright.modules;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Network;
import swarmwright.docker.Networks;
import swarmwright.protocol.Option;
import swarmwright.run.Session;
import swarmwright.swarm.Inventory;

/** The module {@code docker_network_info}. */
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
  public void perform(Session session) {
    Networks networks = session.observer().daemons().node().networks();
    Optional<Network> network =
        Inventory.network(session.args().get(NAME), networks.list())
            .flatMap( // Docker 29 does not inspect an overlay that was never allocated.
                listed ->
                    networks
                        .inspect(listed.id())
                        .or(() -> Optional.of(listed).filter(unused -> !listed.isAllocated())));
    session.result().put("exists", network.isPresent());
    session.result().put("network", network.map(Network::document).orElse(null));
  }
}

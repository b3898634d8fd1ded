package swarmwright.modules;

import java.util.List;
import swarmwright.network.NetworkOptions;
import swarmwright.protocol.Option;
import swarmwright.run.Session;

/** The module {@code docker_network}. */
public final class DockerNetwork implements Operation {
  @Override
  public String name() {
    return "docker_network";
  }

  @Override
  public List<Option<?>> options() {
    return NetworkEntries.withTaskOptions(NetworkOptions.ALL);
  }

  @Override
  public void perform(Session session) {
    new NetworkEntries(session, List.of(session.args()))
        .converge(
            reports ->
                reports.forEach(
                    report ->
                        report
                            .keys()
                            .forEach(
                                (key, value) -> {
                                  if (!key.equals("changed") || report.changed()) {
                                    session.result().put(key, value);
                                  }
                                })));
  }
}

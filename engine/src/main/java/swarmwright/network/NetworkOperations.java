package swarmwright.network;

import java.util.List;
import swarmwright.plan.Operation;

/** The modules of this package. */
public final class NetworkOperations {
  private NetworkOperations() {}

  public static List<Operation> all() {
    return List.of(new DockerNetwork(), new DockerNetworkInfo(), new DockerNetworks());
  }
}

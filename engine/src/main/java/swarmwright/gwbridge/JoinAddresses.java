package swarmwright.gwbridge;

import java.nio.file.Path;
import java.util.Optional;
import swarmwright.docker.Info;
import swarmwright.docker.StoredJoin;
import swarmwright.docker.Swarm;
import swarmwright.plan.Run;

/** Finds the addresses that a node joined with. The API shows only the advertised one. */
final class JoinAddresses {
  private JoinAddresses() {}

  static Swarm.Addresses of(Run run, Info info) {
    Optional<Swarm.Addresses> stored =
        run.docker().connection().isLocal()
            ? StoredJoin.read(Path.of(info.rootDir()))
            : Optional.empty();
    if (stored.isEmpty() && run.args().find(GwbridgeOptions.DATA_PATH_ADDR).isEmpty()) {
      run.result()
          .warn(
              "The daemon's swarm state file cannot be read from here. If "
                  + info.hostname()
                  + " joined with a listen or data-path address of its own, set listen_addr and"
                  + " data_path_addr.");
    }
    Swarm.Addresses known = stored.orElse(new Swarm.Addresses("", "", ""));
    return new Swarm.Addresses(
        run.args().find(GwbridgeOptions.LISTEN_ADDR).orElse(known.listen()),
        run.args()
            .find(GwbridgeOptions.ADVERTISE_ADDR)
            .orElse(known.advertise().isEmpty() ? info.nodeAddress() : known.advertise()),
        run.args().find(GwbridgeOptions.DATA_PATH_ADDR).orElse(known.dataPath()));
  }
}

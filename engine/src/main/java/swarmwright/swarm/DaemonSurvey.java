package swarmwright.swarm;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.AddressPool;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.DaemonSettings;

/**
 * What a node's daemon.json says, and whether it could be changed.
 *
 * @param problem why it cannot be read or written, or is not the file that the daemon reads
 * @param flags those on the daemon's command line, without their values
 * @param takesDefaultOptions whether the daemon knows {@code default-network-opts}, as Docker 24
 *     does
 * @param namesBridge whether the file or a flag sets {@code bridge}, which Docker forbids beside
 *     {@code bip}
 */
public record DaemonSurvey(
    String path,
    DaemonSettings file,
    Optional<String> problem,
    List<String> flags,
    boolean takesDefaultOptions,
    DaemonAddresses addresses,
    boolean namesBridge) {
  /** Empty if the file that was named is not the daemon's. */
  public Optional<DaemonAddresses> ownAddresses() {
    return problem.isEmpty() ? Optional.of(addresses) : Optional.empty();
  }

  /** The pools that the daemon, which now has {@code running}, would have after a restart. */
  public List<AddressPool> nextPools(List<AddressPool> running) {
    boolean isUnknown = problem.isPresent() && file.equals(DaemonSettings.NONE);
    return AddressPool.orBuiltIn(
        isUnknown || flags.contains("default-address-pool") ? running : file.addressPools());
  }
}

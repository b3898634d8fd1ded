package swarmwright.cluster;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.DaemonAddresses;
import swarmwright.docker.DaemonSettings;

/**
 * What a node's daemon.json says, and whether it could be changed.
 *
 * @param problem why it cannot be read or written, or is not the file that the daemon reads
 * @param flags those on the daemon's command line, without their values
 * @param takesDefaultOptions whether the daemon knows {@code default-network-opts}, as Docker 24
 *     does
 */
public record DaemonSurvey(
    String path,
    DaemonSettings file,
    Optional<String> problem,
    List<String> flags,
    boolean takesDefaultOptions,
    DaemonAddresses addresses) {}

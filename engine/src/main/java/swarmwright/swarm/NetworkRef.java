package swarmwright.swarm;

import swarmwright.docker.NetworkSpec;

/**
 * Identifies a network across a change that may replace it.
 *
 * @param isIngress whether it is the ingress network before or after the change, and so is found by
 *     that flag
 * @param inSwarm whether it has swarm scope before or after the change
 * @param hostname the node of a local network, where a run has several
 */
public record NetworkRef(String name, boolean isIngress, boolean inSwarm, String hostname) {
  public static final NetworkRef INGRESS = new NetworkRef("", true, true);

  public NetworkRef(String name, boolean isIngress, boolean inSwarm) {
    this(name, isIngress, inSwarm, "");
  }

  public boolean is(NetworkSpec network) {
    return (isIngress && network.ingress())
        || (network.name().equals(name) && (inSwarm || !network.isSwarmScoped()));
  }

  @Override
  public String toString() {
    return isIngress
        ? "the ingress network"
        : "network " + name + (hostname.isEmpty() ? "" : " on " + hostname);
  }
}

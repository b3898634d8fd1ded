package swarmwright.plan;

import swarmwright.docker.NetworkSpec;

/**
 * Which network is meant.
 *
 * @param isIngress whether it is the ingress network before or after, which is found by its flag
 * @param inSwarm whether it has swarm scope before or after
 */
public record NetworkRef(String name, boolean isIngress, boolean inSwarm) {
  public static final NetworkRef INGRESS = new NetworkRef("", true, true);

  public boolean is(NetworkSpec network) {
    return (isIngress && network.ingress())
        || (network.name().equals(name) && (inSwarm || !network.isSwarmScoped()));
  }

  @Override
  public String toString() {
    return isIngress ? "the ingress network" : "network " + name;
  }
}

package swarmwright.replace;

import java.util.Optional;
import swarmwright.docker.Docker;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.ServiceSpec;

/**
 * Which network is meant. Journals store it.
 *
 * @param overlayName empty for the ingress network, which is found by its flag
 */
public record Subject(String overlayName) {
  public static Subject ingress() {
    return new Subject("");
  }

  public static Subject overlay(String name) {
    return new Subject(name);
  }

  boolean isIngress() {
    return overlayName.isEmpty();
  }

  boolean is(NetworkSpec network) {
    return isIngress()
        ? network.ingress()
        : network.name().equals(overlayName) && network.isSwarmScoped();
  }

  Optional<Network> find(Docker manager) {
    return manager.networks().inCluster(network -> is(network.spec())).stream().findFirst();
  }

  boolean isUsedBy(ServiceSpec service, String networkId) {
    return isIngress()
        ? service.usesIngress()
        : service.attachments().stream().anyMatch(each -> each.target().equals(networkId));
  }

  @Override
  public String toString() {
    return isIngress() ? "the ingress network" : "the network " + overlayName;
  }
}

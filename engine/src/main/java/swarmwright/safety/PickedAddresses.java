package swarmwright.safety;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.Service;

/**
 * Docker picks a container's or a service's address anew, even on a network that keeps its subnet.
 */
final class PickedAddresses {
  private PickedAddresses() {}

  /** Why a text on this node depends on the address of one of its containers, if it does. */
  static Optional<String> concern(CheckInput subject, NodeRemovals node, Mention text) {
    for (ContainerDetail container : subject.containersOf(node)) {
      for (Map.Entry<String, ContainerDetail.Link> link : container.networks().entrySet()) {
        boolean isPickedAnew =
            !link.getValue().isFixed()
                && (node.restarts(container)
                    || node.networksLeftBy(container).stream()
                        .anyMatch(network -> network.name().equals(link.getKey())));
        for (String address : link.getValue().addresses()) {
          if (isPickedAnew && text.addresses().contains(address)) {
            return Optional.of(
                "names "
                    + address
                    + ", which Docker picked for container "
                    + container.name()
                    + " and picks anew");
          }
        }
      }
    }
    return Optional.empty();
  }

  /** For each address of a service that the plan takes away: why a text depends on it. */
  static Map<String, String> ofServices(CheckInput subject) {
    Map<String, String> concerns = new HashMap<>();
    for (Service service : subject.removals().services.values()) {
      service
          .virtualIps()
          .forEach(
              (networkId, address) ->
                  Subnet.address(address)
                      .filter(unused -> subject.removals().overlays.containsKey(networkId))
                      .ifPresent(
                          own ->
                              concerns.put(
                                  own,
                                  "names "
                                      + own
                                      + ", which Docker picked for service "
                                      + service.name()
                                      + " and picks anew")));
    }
    return concerns;
  }
}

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
  static Optional<String> concern(CheckInput input, NodeRemovals node, Mention text) {
    for (ContainerDetail container : input.containersOf(node)) {
      for (Map.Entry<String, ContainerDetail.Link> link : container.networks().entrySet()) {
        boolean isPickedAnew =
            !link.getValue().isFixed()
                && (node.restarts(container)
                    || node.networksLeftBy(container).stream()
                        .anyMatch(network -> network.name().equals(link.getKey())));
        for (String address : link.getValue().addresses()) {
          if (isPickedAnew && text.addresses().contains(address)) {
            return Optional.of(reason(address, "container " + container.name()));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** For each address of a service that the plan takes away: why a text depends on it. */
  static Map<String, String> ofServices(CheckInput input) {
    Map<String, String> concerns = new HashMap<>();
    for (Service service : input.removals().services.values()) {
      for (String networkId : input.removals().overlays.keySet()) {
        Subnet.address(service.virtualIps().getOrDefault(networkId, ""))
            .ifPresent(
                address -> concerns.put(address, reason(address, "service " + service.name())));
      }
    }
    return concerns;
  }

  private static String reason(String address, String owner) {
    return "names " + address + ", which Docker picked for " + owner + " and picks anew";
  }
}

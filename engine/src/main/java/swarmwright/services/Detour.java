package swarmwright.services;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Container;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Port;

/**
 * The path that traffic takes while a network is replaced. A transit is a temporary overlay.
 *
 * @param range a range that is free on every node, for the subnets of the transits
 * @param waves the IDs of the services on transits, in the groups in which they leave them; one
 *     that moves in halves is in none
 * @param peers the addresses of the nodes that have a relay; empty until one has run
 */
public record Detour(
    String range,
    List<Transit> transits,
    List<Route> routes,
    List<List<String>> waves,
    List<String> peers) {

  public static final Map<String, String> LABELS = Map.of(Container.OWN_LABEL, "true");

  /** The service that forwards published ports onto overlays. */
  public static final String RELAY = "swarmwright-relay";

  /** The container that has set a node's rules. It stays, stopped, for as long as they do. */
  public static final String MARKER = "swarmwright-detour";

  /** A temporary overlay, with the aliases there of each of its {@code members}, by service ID. */
  public record Transit(NetworkSpec network, Map<String, List<String>> members) {}

  /** The relay forwards these ports to the service's address on the overlay with this name. */
  public record Route(String serviceId, String network, List<Port> ports) {}

  public static Detour within(String range) {
    return new Detour(range, List.of(), List.of(), List.of(), List.of());
  }

  public Detour withPeers(List<String> peers) {
    return new Detour(range, transits, routes, waves, peers);
  }

  public boolean hasOnTransit(String serviceId) {
    return transits.stream().anyMatch(transit -> transit.members().containsKey(serviceId));
  }

  /** Whether the service joins its transits in a restart of its own, and leaves them in another. */
  public boolean restartsFourTimes(String serviceId) {
    return waves.stream().anyMatch(wave -> wave.contains(serviceId));
  }

  /** Whether it joins its transit as it loses its ports, and leaves as it gets them back. */
  public boolean movesInHalves(String serviceId) {
    return hasOnTransit(serviceId) && !restartsFourTimes(serviceId);
  }

  public PortRedirect redirect() {
    return new PortRedirect(
        routes.stream().flatMap(route -> route.ports().stream()).toList(), peers, Optional.empty());
  }

  /** Only what a node needs to redirect its ports. */
  Detour portsOnly() {
    return new Detour(
        range,
        List.of(),
        routes.isEmpty() ? List.of() : List.of(new Route("", "", redirect().ports())),
        List.of(),
        peers);
  }
}

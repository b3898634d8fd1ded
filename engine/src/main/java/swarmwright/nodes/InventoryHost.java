package swarmwright.nodes;

import swarmwright.docker.Role;
import swarmwright.docker.SwarmState;

/**
 * An inventory host that was reached: its daemon's state, and what its variables ask for.
 *
 * @param id empty outside a swarm
 * @param setsBridge whether its variables have settings for {@code docker_gwbridge}
 * @param setsIngress whether they have settings for the ingress network
 * @param wantsMesh false if those say that the swarm is to have no ingress network
 * @param hasRanges whether they have both reserved ranges and a pool
 */
public record InventoryHost(
    String name,
    String id,
    SwarmState state,
    Role role,
    boolean setsBridge,
    boolean setsIngress,
    boolean wantsMesh,
    boolean hasRanges) {
  boolean isActive() {
    return state == SwarmState.ACTIVE;
  }

  boolean isLocked() {
    return state == SwarmState.LOCKED;
  }

  boolean isManager() {
    return role == Role.MANAGER;
  }
}

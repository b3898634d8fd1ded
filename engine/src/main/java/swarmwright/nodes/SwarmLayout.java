package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.Role;
import swarmwright.docker.SwarmState;
import swarmwright.network.DesiredNetwork;
import swarmwright.protocol.Failure;

/**
 * Plans how the hosts of an inventory become one swarm.
 *
 * <p>The seed is the first listed manager that manages already, or else one that is locked, or else
 * the first. It makes a swarm only if no other host could hold one. Networks are set up only where
 * nothing can be using them yet, and then all other hosts join.
 *
 * @param play the hosts that the play began with
 * @param managers the hosts that the inventory lists as managers, in the play or not
 * @param hosts those of the play that were read
 */
public record SwarmLayout(List<String> play, List<String> managers, List<InventoryHost> hosts) {
  /**
   * What one host does.
   *
   * @param subnet for its bridge and the ingress network, unless their settings name one
   * @param invites whether it reads the join tokens for the others
   * @param promotes whether a join may promote it. None demotes: several managers could then demote
   *     themselves at once
   */
  public record Duty(
      String role,
      String subnet,
      boolean createsBridge,
      boolean founds,
      boolean setsUpIngress,
      boolean invites,
      boolean joins,
      Optional<String> promotes,
      boolean requiresMesh,
      boolean compares) {}

  public String seed() {
    Optional<InventoryHost> seed =
        managers.stream()
            .flatMap(name -> host(name).stream())
            .min(Comparator.comparing(host -> host.isManager() ? 0 : host.isLocked() ? 1 : 2));
    if (seed.filter(host -> host.isActive() || host.isLocked()).isPresent()) {
      return seed.get().name();
    }
    // A manager that is away may hold the real swarm, and a second one would split the cluster.
    List<String> doubts =
        Stream.concat(managers.stream(), hosts.stream().map(InventoryHost::name))
            .distinct()
            .filter(name -> seed.filter(host -> host.name().equals(name)).isEmpty())
            .flatMap(name -> doubt(name).stream())
            .toList();
    if (seed.isEmpty() || !doubts.isEmpty()) {
      throw new Failure(
          NOT_A_MANAGER,
          "No working manager was found in the group swarm_managers, and a new swarm is made only"
              + " when all of that group are reached and in none. "
              + String.join("", doubts)
              + "Nothing was changed.");
    }
    return seed.get().name();
  }

  /** In check mode, a swarm that has yet to be created or unlocked cannot be worked on. */
  public Map<String, Duty> duties(boolean isForecast) {
    InventoryHost seed = host(seed()).orElseThrow();
    boolean hasSwarm = !isForecast || seed.isActive();
    boolean isAlone = hosts.stream().allMatch(host -> host.equals(seed) || host.id().isEmpty());
    Map<String, Duty> duties = new LinkedHashMap<>();
    for (InventoryHost host : hosts) {
      boolean isSeed = host.equals(seed);
      boolean setsIngress = host.setsIngress() || host.hasRanges();
      Role role = roleOf(host.name());
      duties.put(
          host.name(),
          new Duty(
              role.toString(),
              // Left to Docker, a new network might land in a reserved range.
              host.hasRanges() ? DesiredNetwork.AUTO : "",
              (host.setsBridge() || host.hasRanges()) && host.id().isEmpty() && !host.isLocked(),
              isSeed,
              isSeed && hasSwarm && isAlone && setsIngress,
              isSeed && hasSwarm && hosts.size() > 1,
              !isSeed && hasSwarm,
              Optional.of(role).filter(Role.MANAGER::equals).map(Role::toString),
              // Docker's own ingress network may not fit the seed. Replacing it checks the mesh.
              isSeed ? !setsIngress : host.wantsMesh(),
              isSeed && !isForecast));
    }
    return duties;
  }

  Role roleOf(String name) {
    return managers.contains(name) ? Role.MANAGER : Role.WORKER;
  }

  private Optional<String> doubt(String name) {
    Optional<InventoryHost> read = host(name);
    if (read.isEmpty()) {
      return Optional.of(
          name
              + (play.contains(name)
                  ? " was not reached. "
                  : " is not in this play: leave out --limit. "));
    }
    return read.filter(
            host ->
                host.isManager()
                    || (managers.contains(name) && host.state() != SwarmState.INACTIVE))
        .map(host -> name + " is in state " + host.state() + ". ");
  }

  private Optional<InventoryHost> host(String name) {
    return hosts.stream().filter(host -> host.name().equals(name)).findFirst();
  }
}

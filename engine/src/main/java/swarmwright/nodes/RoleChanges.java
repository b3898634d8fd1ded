package swarmwright.nodes;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import swarmwright.docker.Role;

/**
 * Plans the promotions and demotions that give members the roles that the inventory lists.
 * Promotions go first, so that the managers are never fewer than they need be, and a manager that
 * stays does the work if there is one.
 */
public final class RoleChanges {
  /**
   * What one host does.
   *
   * @param promotes the IDs of the nodes that it promotes
   * @param demotes the IDs of those that it demotes afterwards, itself last
   * @param waits whether it then waits until its own daemon's role is as {@code manager} says
   */
  public record Duty(List<String> promotes, List<String> demotes, boolean waits, boolean manager) {}

  private RoleChanges() {}

  /** Empty if no role is to change, or if no manager is there to change one. */
  public static Map<String, Duty> plan(SwarmLayout layout, boolean isForecast) {
    List<InventoryHost> staying = members(layout, Role.MANAGER, Role.MANAGER);
    List<InventoryHost> promoted = members(layout, Role.WORKER, Role.MANAGER);
    List<InventoryHost> demoted = members(layout, Role.MANAGER, Role.WORKER);
    if (demoted.isEmpty() && (promoted.isEmpty() || staying.isEmpty())) {
      return Map.of();
    }
    InventoryHost promoter = staying.isEmpty() ? demoted.get(0) : staying.get(0);
    InventoryHost demoter = staying.isEmpty() && !promoted.isEmpty() ? promoted.get(0) : promoter;
    // In check mode the promotions have not happened, so quorum cannot be checked after them.
    List<String> demotions =
        isForecast && !promoted.isEmpty()
            ? List.of()
            : Stream.concat(
                    demoted.stream().filter(host -> !host.equals(demoter)),
                    demoted.stream().filter(demoter::equals))
                .map(InventoryHost::id)
                .toList();
    Map<String, Duty> duties = new LinkedHashMap<>();
    for (InventoryHost host : layout.hosts()) {
      duties.put(
          host.name(),
          new Duty(
              host.equals(promoter) ? promoted.stream().map(InventoryHost::id).toList() : List.of(),
              host.equals(demoter) ? demotions : List.of(),
              !isForecast && (promoted.contains(host) || demoted.contains(host)),
              layout.roleOf(host.name()) == Role.MANAGER));
    }
    return duties;
  }

  private static List<InventoryHost> members(SwarmLayout layout, Role now, Role listed) {
    return layout.hosts().stream()
        .filter(host -> host.isActive() && host.role() == now)
        .filter(host -> layout.roleOf(host.name()) == listed)
        .toList();
  }
}

package swarmwright.renumber;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.gwbridge.Rebuild;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.services.Drain;
import swarmwright.services.NetworkChange;
import swarmwright.services.PlacementHold;
import swarmwright.services.RollingRestart;
import swarmwright.services.SavedService;
import swarmwright.swarm.Capacity;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Placement;

/**
 * What a plan does to one service.
 *
 * @param restarts of each task, for the networks
 * @param drains of nodes that have a task of it now. A task that has moved may be moved again
 * @param seconds about how long it is interrupted, if each task takes its whole grace period to
 *     stop
 */
public record Impact(String service, int restarts, int drains, long seconds, String interruption) {
  private static final long START_SECONDS = 5;
  private static final long RESTART_SECONDS = 30;
  private static final int TASKS_A_SECOND = 3;
  private static final int BATCHES = 4;

  static List<Impact> of(Plan plan, ClusterState cluster) {
    Map<String, Service> services =
        cluster.services().stream().collect(Collectors.toMap(Service::id, each -> each));
    Map<String, Impact> all = new TreeMap<>();
    for (PlannedChange planned : plan.changes()) {
      List<Impact> shares = List.of();
      if (planned.change() instanceof NetworkChange change) {
        shares = ofNetworks(change, services);
      } else if (planned.change() instanceof Rebuild rebuild && rebuild.drain().isPresent()) {
        shares =
            rebuild.running().keySet().stream()
                .flatMap(id -> cluster.service(id).stream())
                .map(service -> ofDrain(service, rebuild.drain().get(), cluster))
                .toList();
      }
      shares.forEach(share -> all.merge(share.service(), share, Impact::plus));
    }
    return List.copyOf(all.values());
  }

  private static List<Impact> ofNetworks(NetworkChange change, Map<String, Service> services) {
    List<SavedService> running =
        change.services().stream()
            .filter(saved -> saved.running() > 0 && services.containsKey(saved.id()))
            .toList();
    Function<SavedService, Long> grace =
        saved -> graceOf(Objects.requireNonNull(services.get(saved.id())));
    long common =
        START_SECONDS + running.stream().mapToInt(SavedService::running).sum() / TASKS_A_SECOND;
    // Under stop, the slow services go first. Under rolling, the slowest sets the pace.
    long quickStop =
        running.stream().filter(saved -> !saved.isSlow()).mapToLong(grace::apply).max().orElse(0);
    long slowestRoll =
        running.stream()
            .mapToLong(
                saved -> Math.min(BATCHES, saved.running()) * (grace.apply(saved) + START_SECONDS))
            .max()
            .orElse(0);
    List<Impact> shares = new ArrayList<>();
    for (SavedService saved : running) {
      long stop = grace.apply(saved);
      shares.add(
          switch (change.strategy()) {
            case STOP ->
                new Impact(
                    saved.name(),
                    1,
                    0,
                    common + quickStop + (saved.isSlow() ? stop : 0),
                    "stopped");
            case ROLLING ->
                new Impact(saved.name(), 2, 0, 2 * slowestRoll, lossUnderRolling(saved));
            case DETOUR, REFUSE ->
                ofDetour(change, saved, Objects.requireNonNull(services.get(saved.id())));
          });
    }
    return shares;
  }

  private static String lossUnderRolling(SavedService saved) {
    if (saved.attachments().isEmpty()) {
      return "published ports closed";
    }
    return saved.isOnIngress() ? "ports closed and off its overlays" : "off its overlays";
  }

  private static Impact ofDetour(NetworkChange change, SavedService saved, Service service) {
    int restarts = change.restartsFourTimes(saved.id()) ? 4 : 2;
    long seconds = restarts * (graceOf(service) + START_SECONDS);
    return saved.running() == 1 && !RollingRestart.canOverlap(service.spec(), saved)
        ? new Impact(saved.name(), restarts, 0, seconds, "down at each restart of its only task")
        : new Impact(saved.name(), restarts, 0, 0, "");
  }

  private static Impact ofDrain(Service service, Drain drain, ClusterState cluster) {
    Optional<PlacementHold> hold =
        drain.holds().stream().filter(each -> each.serviceId().equals(service.id())).findFirst();
    ServiceSpec spec = hold.map(held -> held.setOn(service.spec())).orElse(service.spec());
    if (hold.filter(held -> held.homes() > 0).isPresent()
        || Placement.room(spec, cluster.nodesBut(drain.nodeId())) == 0
        || cluster
            .node(drain.nodeId())
            .filter(node -> Capacity.isDownWith(service, node, cluster))
            .isPresent()) {
      return new Impact(
          service.name(), 0, 1, graceOf(service) + RESTART_SECONDS, "down with its node");
    }
    return drain.running().getOrDefault(service.id(), 0) > 1
        ? new Impact(service.name(), 0, 1, 0, "")
        : new Impact(
            service.name(), 0, 1, graceOf(service) + START_SECONDS, "down while its task moves");
  }

  private static long graceOf(Service service) {
    return service.spec().stopGracePeriod().orElse(SavedService.USUAL_GRACE).toSeconds();
  }

  private Impact plus(Impact other) {
    String words =
        Stream.of(interruption, other.interruption)
            .filter(each -> !each.isEmpty())
            .flatMap(each -> Stream.of(each.split("; ", -1)))
            .distinct()
            .collect(Collectors.joining("; "));
    return new Impact(
        service, restarts + other.restarts, drains + other.drains, seconds + other.seconds, words);
  }
}

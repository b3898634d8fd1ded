package swarmwright.detour;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.address.Demand;
import swarmwright.address.Subnet;
import swarmwright.docker.Attachment;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.docker.Service;
import swarmwright.plan.NetworkTransition;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedService;
import swarmwright.services.Strategy;
import swarmwright.swarm.Claims;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Observation;

/** Decides which way each service is reached while its network is away. */
public final class DetourLayout {
  /** A container resolves a name on its networks in alphabetical order, so this one comes first. */
  private static final String TRANSIT = "0-swarmwright-";

  private static final int SMALLEST_TRANSIT = 27;

  private final NetworkChange change;
  private final ClusterState cluster;
  private final String range;
  private final Map<String, Service> services = new HashMap<>();
  private final List<Subnet> taken = new ArrayList<>();
  private final List<Detour.Transit> transits = new ArrayList<>();

  private DetourLayout(NetworkChange change, ClusterState cluster, String range) {
    this.change = change;
    this.cluster = cluster;
    this.range = range;
    cluster.services().forEach(service -> services.put(service.id(), service));
    cluster.networks().forEach(network -> taken.addAll(network.spec().subnets()));
  }

  /** The change with a detour, if it asks for one and a range is free for it. */
  public static NetworkChange plan(
      NetworkChange change, Observation observed, List<String> reserved) {
    if (!isAskedFor(change) || observed.cluster().isEmpty()) {
      return change;
    }
    List<Subnet> used = new ArrayList<>();
    change.transitions().stream()
        .flatMap(DetourLayout::sides)
        .forEach(side -> used.addAll(side.subnets()));
    Claims.in(observed).forEach(claim -> used.add(claim.subnet()));
    reserved.forEach(typed -> Subnet.around(typed).ifPresent(used::add));
    for (Subnet candidate : ranges()) {
      if (used.stream().noneMatch(candidate::overlaps)) {
        return review(
            change.withDetour(Detour.within(candidate.toString())), observed.cluster().get());
      }
    }
    return change;
  }

  static boolean isAskedFor(NetworkChange change) {
    return change.strategy() == Strategy.DETOUR
        && change.transitions().stream()
            .allMatch(each -> each.removes() && each.from().isPresent() && each.to().isPresent());
  }

  /** Lays the detour out afresh, for the services as they are now. */
  public static NetworkChange review(NetworkChange change, ClusterState cluster) {
    if (change.detour().isEmpty()) {
      return change;
    }
    DetourLayout layout = new DetourLayout(change, cluster, change.detour().get().range());
    return change.withDetour(layout.layOut());
  }

  /** A task cannot reach outside hosts in its overlay's range, so rarely used ranges come first. */
  private static List<Subnet> ranges() {
    List<Subnet> ranges = new ArrayList<>(List.of(Subnet.parse("198.19.0.0/16")));
    for (int second = 127; second >= 64; second--) {
      ranges.add(Subnet.parse("100." + second + ".0.0/16"));
    }
    for (int second = 255; second >= 0; second--) {
      ranges.add(Subnet.parse("10." + second + ".0.0/16"));
    }
    return ranges;
  }

  private Detour layOut() {
    Set<String> callers = new HashSet<>();
    for (Replacement replacement : change.networks()) {
      Map<String, List<String>> members = new LinkedHashMap<>();
      int tasks = 0;
      for (SavedService saved : change.services()) {
        for (SavedService.SavedAttachment attachment : saved.attachments()) {
          if (attachment.network().equals(replacement.network().name())) {
            members.put(saved.id(), attachment.attachment().aliases());
            tasks += tasksOf(saved);
          }
        }
      }
      if (!members.isEmpty()) {
        addTransit(replacement.transition(), members, tasks);
        callers.addAll(members.keySet());
      }
    }
    List<Detour.Route> routes = change.hasIngress() ? routes() : List.of();

    // A service that is alone on its temporary overlay calls no other there.
    List<List<String>> waves =
        new ArrayList<>(
            CallOrder.waves(
                change.services().stream().filter(saved -> callers.contains(saved.id())).toList(),
                this::service));
    Set<String> inHalves =
        change.services().stream()
            .filter(saved -> Halves.suit(change, saved, service(saved), cluster))
            .map(SavedService::id)
            .collect(Collectors.toSet());
    List<String> alone =
        transits.stream()
            .flatMap(transit -> transit.members().keySet().stream())
            .filter(id -> !callers.contains(id) && !inHalves.contains(id))
            .toList();
    if (!alone.isEmpty()) {
      waves.add(alone);
    }
    return new Detour(range, transits, routes, waves, List.of());
  }

  /**
   * A service that needs an overlay for the relay gets its own: on a shared one, each could reach
   * the others' every port.
   */
  private List<Detour.Route> routes() {
    Map<String, String> usable = new HashMap<>();
    for (Network network : cluster.networks()) {
      if (!change.oldIds().contains(network.id())
          && suitsRelay(network.spec())
          && hasRoomForRelay(network)) {
        usable.put(network.id(), network.name());
      }
    }
    List<Detour.Transit> standIns =
        transits.stream().filter(transit -> suitsRelay(transit.network())).toList();
    List<Detour.Route> routes = new ArrayList<>();
    for (SavedService saved : change.services()) {
      if (saved.published().isEmpty() || saved.running() == 0) {
        continue;
      }
      List<String> choices = new ArrayList<>();
      service(saved).spec().attachments().stream()
          .map(Attachment::target)
          .filter(usable::containsKey)
          .forEach(id -> choices.add(usable.get(id)));
      standIns.stream()
          .filter(transit -> transit.members().containsKey(saved.id()))
          .forEach(transit -> choices.add(transit.network().name()));
      String network =
          choices.isEmpty()
              ? addTransit(
                  change.first().transition(), Map.of(saved.id(), List.of()), tasksOf(saved))
              : choices.get(0);
      routes.add(new Detour.Route(saved.id(), network, saved.published()));
    }
    return routes;
  }

  /** The overlay must be encrypted if the mesh is, and must not be internal. */
  private boolean suitsRelay(NetworkSpec network) {
    return network.isOverlay()
        && !network.ingress()
        && !network.internal()
        && (network.options().containsKey(NetworkSpec.ENCRYPTED)
            || !isEncrypted(change.first().transition()));
  }

  private boolean hasRoomForRelay(Network network) {
    long room =
        network
            .spec()
            .firstPool()
            .flatMap(
                pool -> Subnet.around(pool.ipRange().isEmpty() ? pool.subnet() : pool.ipRange()))
            .map(subnet -> subnet.size().longValue())
            .orElse(0L);
    int nodes = cluster.nodes().size();
    int tasks = (int) cluster.tasks().stream().filter(task -> task.isOn(network.id())).count();
    return Demand.ofOverlay(nodes, cluster.usersOf(network).size(), 2 * tasks + nodes).total()
        <= room;
  }

  /**
   * Adds one that stands in for the network of {@code transition}, and returns its name. If it does
   * not fit in the range, it gets no subnet, and is refused.
   */
  private String addTransit(
      NetworkTransition transition, Map<String, List<String>> members, int tasks) {
    int nodes = cluster.nodes().size();
    // Twice the need: a task that has ended keeps its address for a while.
    int need = 2 * Demand.ofOverlay(nodes, members.size(), tasks + nodes).total();
    Optional<Subnet> subnet =
        Subnet.parse(range).firstFree(Math.min(SMALLEST_TRANSIT, Subnet.prefixFor(need)), taken);
    subnet.ifPresent(taken::add);

    Map<String, String> options = new TreeMap<>();
    if (isEncrypted(transition)) {
      options.put(NetworkSpec.ENCRYPTED, "");
    }
    sides(transition)
        .map(side -> side.options().getOrDefault(NetworkSpec.MTU, ""))
        .filter(mtu -> mtu.matches("[1-9]\\d{0,5}"))
        .min(Comparator.comparing(Integer::valueOf))
        .ifPresent(mtu -> options.put(NetworkSpec.MTU, mtu));
    boolean isInternal = transition.from().filter(NetworkSpec::internal).isPresent();
    List<Pool> pools =
        subnet.map(free -> new Pool(free.toString(), "", "", Map.of())).stream().toList();
    String name = TRANSIT + (transits.size() + 1);
    transits.add(
        new Detour.Transit(
            new NetworkSpec(
                name,
                "overlay",
                "swarm",
                false,
                isInternal,
                false,
                true,
                false,
                false,
                false,
                "",
                "default",
                Map.of(),
                pools,
                options,
                Detour.LABELS),
            members));
    return name;
  }

  private static boolean isEncrypted(NetworkTransition transition) {
    return sides(transition).anyMatch(side -> side.options().containsKey(NetworkSpec.ENCRYPTED));
  }

  private static Stream<NetworkSpec> sides(NetworkTransition transition) {
    return Stream.concat(transition.from().stream(), transition.to().stream());
  }

  private Service service(SavedService saved) {
    return Objects.requireNonNull(services.get(saved.id()));
  }

  private static int tasksOf(SavedService saved) {
    return Math.max(saved.replicas(), saved.running());
  }
}

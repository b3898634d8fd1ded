package swarmwright.services;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.ServiceSpec;
import swarmwright.json.StoredAs;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NetworkRef;

/**
 * Networks are created, removed, replaced or repaired, and what uses them is carried across. A
 * service leaves all of them in one update, and returns in one.
 *
 * @param networks several only if the swarm relies on each; the ingress network is then the first
 */
public record NetworkChange(
    List<Replacement> networks,
    Strategy strategy,
    List<SavedService> services,
    @StoredAs("pins") List<PlacementHold> holds,
    Optional<Detour> detour)
    implements ServiceChange {
  public NetworkChange(
      List<Replacement> networks,
      Strategy strategy,
      List<SavedService> services,
      List<PlacementHold> holds) {
    this(networks, strategy, services, holds, Optional.empty());
  }

  public Replacement first() {
    return networks.get(0);
  }

  public boolean hasIngress() {
    return first().network().isIngress();
  }

  public NetworkChange with(List<Replacement> networks) {
    return new NetworkChange(networks, strategy, services, holds, detour);
  }

  public NetworkChange withServices(List<SavedService> services, List<PlacementHold> holds) {
    return new NetworkChange(networks, strategy, services, holds, detour);
  }

  public NetworkChange withDetour(Detour path) {
    return new NetworkChange(networks, strategy, services, holds, Optional.of(path));
  }

  @Override
  public Optional<PortRedirect> redirect() {
    return detour.filter(path -> !path.routes().isEmpty()).map(Detour::redirect);
  }

  public boolean movesInHalves(String serviceId) {
    return detour.filter(path -> path.movesInHalves(serviceId)).isPresent();
  }

  public boolean restartsFourTimes(String serviceId) {
    return detour.filter(path -> path.restartsFourTimes(serviceId)).isPresent();
  }

  /** The IDs of the networks that must go. */
  public List<String> oldIds() {
    return networks.stream()
        .map(Replacement::transition)
        .filter(NetworkTransition::removes)
        .map(NetworkTransition::oldId)
        .toList();
  }

  public List<String> serviceNames() {
    return services.stream().map(SavedService::name).toList();
  }

  @Override
  public Map<String, Integer> running() {
    return services.stream().collect(Collectors.toMap(SavedService::id, SavedService::running));
  }

  public List<String> serviceNames(Predicate<String> ids) {
    return services.stream().filter(saved -> ids.test(saved.id())).map(SavedService::name).toList();
  }

  /** The spec with the service's hold set, if it has one. */
  public ServiceSpec held(String serviceId, ServiceSpec spec) {
    return holdOf(serviceId).map(hold -> hold.setOn(spec)).orElse(spec);
  }

  public Optional<PlacementHold> holdOf(String serviceId) {
    return holds.stream().filter(hold -> hold.serviceId().equals(serviceId)).findFirst();
  }

  /**
   * Whether the swarm's nodes or services depend on it, so that they are waited for and verified.
   */
  public boolean isReliedOn() {
    return hasIngress() || !services.isEmpty();
  }

  /** Such as "the ingress network and network shop". */
  public String title() {
    return Words.list(networks.stream().map(Replacement::network).toList());
  }

  @Override
  public String summary() {
    NetworkTransition transition = first().transition();
    String verb =
        transition.to().isEmpty()
            ? "remove"
            : first().recreates() ? "replace" : transition.from().isEmpty() ? "create" : "converge";
    return verb + " " + title();
  }

  @Override
  public boolean takesLock() {
    return first().network().inSwarm()
        && (needsJournal() || !first().transition().from().equals(first().transition().to()));
  }

  @Override
  public boolean disturbs() {
    return isReliedOn() || first().recreates();
  }

  @Override
  public boolean needsJournal() {
    return isReliedOn() || first().recreates();
  }

  @Override
  public Optional<String> keptOnNode() {
    NetworkRef network = first().network();
    return !network.inSwarm() && needsJournal() ? Optional.of(network.name()) : Optional.empty();
  }

  @Override
  public List<NetworkTransition> transitions() {
    return networks.stream().map(Replacement::transition).toList();
  }

  @Override
  public String remedy() {
    return "run the same request again"
        + (first().network().inSwarm() ? ", on any manager," : "")
        + " to finish it, or ask for the old settings to undo it.";
  }

  @Override
  public String restored() {
    return "Everything was put back: "
        + Words.list(networks.stream().map(Replacement::restored).toList())
        + (users().isEmpty() ? "." : ", with " + users() + " restored.");
  }

  @Override
  public String stranded() {
    return "Now "
        + title()
        + " may be missing or incomplete"
        + (users().isEmpty() ? "." : ", and " + users() + " may be off it.")
        + (redirect().isPresent()
            ? " Where the detour stands, it keeps serving."
            : services.stream().anyMatch(SavedService::isOnIngress)
                ? " Their published ports may be closed."
                : "");
  }

  @Override
  public String hostname() {
    return first().network().hostname();
  }

  @Override
  public Map<String, Integer> replicas() {
    return services.stream().collect(Collectors.toMap(SavedService::id, SavedService::replicas));
  }

  /**
   * A node needs the networks, and the ports that it is to redirect. Services are a manager's work.
   */
  @Override
  public Change excerpt() {
    return new NetworkChange(
        networks.stream().map(Replacement::withoutContainers).toList(),
        strategy,
        List.of(),
        List.of(),
        detour.map(Detour::portsOnly));
  }

  /** A detour interrupts only what its plan warns of. */
  @Override
  public Optional<Outage> outage() {
    List<String> effects = new ArrayList<>();
    if (!services.isEmpty() && detour.isEmpty()) {
      effects.add(
          Words.some("service", serviceNames())
              + (strategy == Strategy.STOP ? " stopped" : " off " + title()));
    }
    List<String> containers = containerNames(SavedContainer::isUp);
    if (!containers.isEmpty()) {
      effects.add(Words.some("container", containers) + " disconnected");
    }
    return effects.isEmpty()
        ? Optional.empty()
        : Optional.of(new Outage(String.join("; ", effects), false));
  }

  @Override
  public String closes(Predicate<String> isReached) {
    List<String> ports =
        services.stream()
            .filter(saved -> detour.isEmpty() && isReached.test(saved.name()))
            .flatMap(
                saved ->
                    saved.published().stream().map(port -> ClosedPorts.name(port, saved.name())))
            .toList();
    return ClosedPorts.say(ports, "closed, unless the last step got further")
        .map(fact -> "The " + fact + ".")
        .orElse(
            services.isEmpty() || strategy != Strategy.STOP
                ? ""
                : "The ports of stopped services are closed.");
  }

  @Override
  public List<String> statusIn(ClusterState cluster) {
    List<String> lines = new ArrayList<>();
    for (Replacement each : networks) {
      if (each.network().inSwarm()) {
        Optional<NetworkSpec> found =
            cluster.networks().stream().map(Network::spec).filter(each.network()::is).findFirst();
        lines.add(each.network() + " is " + found.map(NetworkSpec::brief).orElse("missing"));
      }
    }
    lines.addAll(ClosedPorts.in(cluster, this, services));
    return lines;
  }

  @Override
  public String unseen() {
    return unseen(containerNames(any -> true));
  }

  private List<String> containerNames(Predicate<SavedContainer> which) {
    return networks.stream()
        .flatMap(each -> each.before().stream())
        .filter(which)
        .map(SavedContainer::name)
        .distinct()
        .toList();
  }

  private String users() {
    List<String> containers = containerNames(any -> true);
    List<String> users = new ArrayList<>();
    if (!services.isEmpty()) {
      users.add(Words.named("service", serviceNames()));
    }
    if (!containers.isEmpty()) {
      users.add(Words.named("container", containers));
    }
    return String.join(", and ", users);
  }
}

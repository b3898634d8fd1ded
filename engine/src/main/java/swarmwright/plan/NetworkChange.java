package swarmwright.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import swarmwright.protocol.Words;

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
    List<Pin> pins,
    Optional<Detour> detour)
    implements Change {
  public NetworkChange(
      List<Replacement> networks, Strategy strategy, List<SavedService> services, List<Pin> pins) {
    this(networks, strategy, services, pins, Optional.empty());
  }

  public Replacement first() {
    return networks.get(0);
  }

  public boolean hasIngress() {
    return first().network().isIngress();
  }

  public NetworkChange with(List<Replacement> networks) {
    return new NetworkChange(networks, strategy, services, pins, detour);
  }

  public NetworkChange withServices(List<SavedService> services, List<Pin> pins) {
    return new NetworkChange(networks, strategy, services, pins, detour);
  }

  public NetworkChange withDetour(Detour way) {
    return new NetworkChange(networks, strategy, services, pins, Optional.of(way));
  }

  @Override
  public Optional<Steering> steering() {
    return detour.filter(way -> !way.routes().isEmpty()).map(Detour::steering);
  }

  /** The IDs of the networks that must go. */
  public List<String> doomedIds() {
    return networks.stream()
        .map(Replacement::swap)
        .filter(Swap::removes)
        .map(Swap::doomedId)
        .toList();
  }

  public List<String> serviceNames() {
    return services.stream().map(SavedService::name).toList();
  }

  /** For each service, by ID, how many tasks it ran. */
  public Map<String, Integer> running() {
    return services.stream().collect(Collectors.toMap(SavedService::id, SavedService::running));
  }

  public Optional<Pin> pinOf(String serviceId) {
    return pins.stream().filter(pin -> pin.serviceId().equals(serviceId)).findFirst();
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
    Swap swap = first().swap();
    String verb =
        swap.to().isEmpty()
            ? "remove"
            : first().recreates() ? "replace" : swap.from().isEmpty() ? "create" : "converge";
    return verb + " " + title();
  }

  @Override
  public boolean takesLock() {
    return first().network().inSwarm()
        && (needsJournal() || !first().swap().from().equals(first().swap().to()));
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
  public List<Swap> swaps() {
    return networks.stream().map(Replacement::swap).toList();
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
        + (steering().isPresent() ? " Where the detour stands, it keeps serving." : "");
  }

  private String users() {
    List<String> containers =
        networks.stream()
            .flatMap(each -> each.before().stream())
            .map(SavedContainer::name)
            .distinct()
            .toList();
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

package swarmwright.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.protocol.Words;

/**
 * A network is created, removed, replaced or repaired, and what uses it is carried across.
 *
 * @param recreates whether it set out to put one network in the place of another, however far it
 *     has got
 * @param before the standalone containers that are on it
 * @param after those that are to be
 */
public record NetworkChange(
    NetworkRef network,
    Strategy strategy,
    boolean recreates,
    Swap swap,
    List<SavedService> services,
    List<Pin> pins,
    List<SavedContainer> before,
    List<SavedContainer> after)
    implements Change {
  public NetworkChange with(Swap swap, List<SavedContainer> after) {
    return new NetworkChange(network, strategy, recreates, swap, services, pins, before, after);
  }

  public NetworkChange withServices(List<SavedService> services, List<Pin> pins) {
    return new NetworkChange(network, strategy, recreates, swap, services, pins, before, after);
  }

  public List<String> serviceNames() {
    return services.stream().map(SavedService::name).toList();
  }

  public Optional<Pin> pinOf(String serviceId) {
    return pins.stream().filter(pin -> pin.serviceId().equals(serviceId)).findFirst();
  }

  /**
   * Whether the swarm's nodes or services depend on it, so that they are waited for and verified.
   */
  public boolean isReliedOn() {
    return network.isIngress() || !services.isEmpty();
  }

  /** Whether an unfinished change is the one that a request for {@code asked} takes over. */
  public boolean concerns(NetworkRef asked) {
    return (asked.isIngress() ? network.isIngress() : asked.name().equals(network.name()))
        || Stream.concat(swap.from().stream(), swap.to().stream())
            .anyMatch(side -> side.name().equals(asked.name()));
  }

  @Override
  public String summary() {
    String verb =
        swap.to().isEmpty()
            ? "remove"
            : recreates ? "replace" : swap.from().isEmpty() ? "create" : "converge";
    return verb + " " + network;
  }

  @Override
  public boolean takesLock() {
    return network.inSwarm() && (needsJournal() || !swap.from().equals(swap.to()));
  }

  @Override
  public boolean needsJournal() {
    return isReliedOn() || recreates;
  }

  @Override
  public Optional<String> keptOnNode() {
    return Optional.of(network.name()).filter(unused -> !network.inSwarm() && needsJournal());
  }

  @Override
  public Optional<Swap> replaces() {
    return Optional.of(swap);
  }

  @Override
  public String remedy() {
    return "run the same request again"
        + (network.inSwarm() ? ", on any manager," : "")
        + " to finish it, or ask for the old settings to undo it.";
  }

  @Override
  public String restored() {
    return "Everything was put back: "
        + network
        + swap.from().map(old -> " is back as " + old.brief()).orElse(" is absent as before")
        + (users().isEmpty() ? "." : ", with " + users() + " restored.");
  }

  @Override
  public String stranded() {
    return "Now "
        + network
        + " may be missing or incomplete"
        + (users().isEmpty() ? "." : ", and " + users() + " may be off it.");
  }

  private String users() {
    return Stream.of(
            services.isEmpty() ? "" : Words.named("service", serviceNames()),
            before.isEmpty() ? "" : Words.named("container", SavedContainer.names(before)))
        .filter(words -> !words.isEmpty())
        .collect(Collectors.joining(", and "));
  }
}

package swarmwright.network;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Words;

/**
 * What is to happen to one network.
 *
 * @param removed the existing network, if it goes
 * @param created the network that comes, if any does
 */
record Change(
    NetworkWish wish,
    Handler handler,
    Optional<Network> existing,
    Optional<Network> removed,
    Optional<NetworkSpec> created,
    List<Differences.Difference> differences,
    Guests guests) {
  /** Who removes and creates the network: this package, or one of the journalled planners. */
  enum Handler {
    DIRECT,
    INGRESS,
    OVERLAY,
    GWBRIDGE
  }

  static Change plan(
      NetworkWish wish, Inventory inventory, Planners planners, Consumer<String> warn) {
    if (planners.isRebuilding(wish)) {
      // The daemon may be down, so nothing can be observed until the planner has started it.
      wish.checkSyntax();
      return new Change(
          wish,
          Handler.GWBRIDGE,
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          List.of(),
          Guests.NONE);
    }
    Optional<Network> existing = inventory.network(wish.name());
    // What the daemon itself shows needs no parsing, which is a tenth of an unchanged run.
    if (!wish.pools().stream()
        .allMatch(
            pool ->
                existing.filter(network -> Pools.isShownBy(pool, network.spec())).isPresent())) {
      wish.checkSyntax();
    }
    Optional<Planners.Unfinished> unfinished = planners.unfinished(wish, existing, inventory);
    Optional<NetworkSpec> old =
        existing.map(Network::spec).or(() -> unfinished.map(Planners.Unfinished::network));
    NetworkSpec kind = wish.kind(old);
    List<Differences.Difference> differences =
        old.filter(spec -> wish.isPresent())
            .map(spec -> Differences.between(wish, spec))
            .orElse(List.of());
    Optional<Network> removed =
        existing.filter(network -> !wish.isPresent() || wish.isForced() || !differences.isEmpty());
    boolean creates = wish.isPresent() && (existing.isEmpty() || removed.isPresent());

    Handler handler =
        unfinished
            .map(Planners.Unfinished::handler)
            .orElseGet(() -> handler(wish, kind, removed, creates, inventory));
    Guests guests =
        handler == Handler.GWBRIDGE
            ? Guests.NONE
            : Guests.plan(wish, existing, removed.isPresent(), inventory, warn);
    if (old.filter(spec -> !spec.driver().equals(kind.driver())).isPresent()) {
      guests = guests.withoutMacAddresses();
    }
    Optional<NetworkSpec> created =
        creates
            ? Optional.of(
                handler == Handler.DIRECT ? wish.replacing(old, guests) : wish.amending(old))
            : Optional.empty();

    Change change = new Change(wish, handler, existing, removed, created, differences, guests);
    if (wish.isPresent()) {
      wish.warnings(kind).forEach(warn);
      change.warnings().forEach(warn);
    }
    return change;
  }

  private static Handler handler(
      NetworkWish wish,
      NetworkSpec kind,
      Optional<Network> removed,
      boolean creates,
      Inventory inventory) {
    if (kind.name().equals(Network.GWBRIDGE)
        && (wish.isPresent() || (removed.isPresent() && !inventory.info().isOutsideSwarm()))) {
      return Handler.GWBRIDGE;
    }
    if (removed.isEmpty()) {
      return creates && kind.ingress() ? Handler.INGRESS : Handler.DIRECT;
    }
    if (removed.get().isIngress()) {
      return !creates || kind.ingress() ? Handler.INGRESS : Handler.DIRECT;
    }
    boolean servicesCanFollow = creates && kind.isSwarmScoped() && !kind.ingress();
    return servicesCanFollow && !inventory.servicesOn(removed.get()).isEmpty()
        ? Handler.OVERLAY
        : Handler.DIRECT;
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (handler == Handler.GWBRIDGE && !wish.args().get(NetworkOptions.CONNECTED).isEmpty()) {
      warnings.add(
          "Docker itself connects containers to " + name() + ", so \"connected\" is ignored.");
    }
    if (handler == Handler.DIRECT && created.isPresent()) {
      List<String> dropped =
          removed
              .map(old -> Differences.dropped(wish, old.spec(), created.get()))
              .orElse(List.of());
      if (!dropped.isEmpty()) {
        warnings.add(
            "Recreating "
                + name()
                + " drops what the task leaves out: "
                + Words.list(dropped)
                + ".");
      }
      if (name().equals("ingress") && wish.ingress().isEmpty()) {
        warnings.add(
            "This network is named ingress, but carries no routing mesh. For that, set `ingress:"
                + " true`.");
      }
    }
    return warnings;
  }

  /** The network's own name, also where the task gave its ID. */
  String name() {
    return existing.map(Network::name).orElse(wish.name());
  }

  boolean changesNetwork() {
    return removed.isPresent() || created.isPresent();
  }

  boolean isEmpty() {
    return !changesNetwork() && guests.isEmpty();
  }

  /** Completes "Cannot ...". */
  String action() {
    String verb =
        removed.isPresent()
            ? (created.isPresent() ? "recreate" : "remove")
            : (created.isPresent() ? "create" : "change");
    return verb + " network " + name();
  }
}

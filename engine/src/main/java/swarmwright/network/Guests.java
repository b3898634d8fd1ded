package swarmwright.network;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.Memberships;
import swarmwright.docker.Memberships.Settings;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;
import swarmwright.protocol.Spelling;

/**
 * The standalone containers that a change disconnects and connects. Over a recreate, one that stays
 * is in both lists. Service tasks and Docker's own endpoints are never in either.
 */
record Guests(List<Guest> leaving, List<Guest> arriving) {
  static final Guests NONE = new Guests(List.of(), List.of());

  record Guest(Container container, Settings settings) {
    String name() {
      return container.name();
    }

    String id() {
      return container.id();
    }
  }

  static Guests plan(
      NetworkWish wish,
      Optional<Network> network,
      boolean removes,
      Inventory inventory,
      Consumer<String> warn) {
    List<String> names = wish.isPresent() ? wish.args().get(NetworkOptions.CONNECTED) : List.of();
    if (names.isEmpty() && !removes) {
      return NONE;
    }
    List<Container> listed = new ArrayList<>();
    for (String name : names) {
      Optional<Container> container = inventory.container(name);
      if (container.isEmpty()) {
        warn.accept(
            "There is no container "
                + Spelling.quote(name)
                + " to connect to "
                + wish.name()
                + ".");
      } else if (!listed.contains(container.get())) {
        listed.add(container.get());
      }
    }
    boolean keepsOthers =
        wish.isPresent() && (names.isEmpty() || wish.args().get(NetworkOptions.APPENDS));
    List<Container> members = network.map(inventory::containersOn).orElse(List.of());
    List<Guest> leaving = new ArrayList<>();
    List<Guest> arriving = new ArrayList<>();
    for (Container member : members) {
      // A stopped container holds no endpoint. It is only ever carried over, so that it can start.
      boolean stays =
          wish.isPresent() && (keepsOthers || listed.contains(member) || !member.isUp());
      if (!member.isTask() && (stays ? removes : member.isUp())) {
        Guest guest =
            new Guest(
                member,
                new Memberships(inventory.docker())
                    .find(member.id(), network.orElseThrow())
                    .orElseGet(Settings::none));
        leaving.add(guest);
        if (stays) {
          arriving.add(guest);
        }
      }
    }
    listed.stream()
        .filter(container -> !members.contains(container))
        .forEach(container -> arriving.add(new Guest(container, Settings.none())));
    return new Guests(leaving, arriving);
  }

  boolean isEmpty() {
    return leaving.isEmpty() && arriving.isEmpty();
  }

  boolean haveFixedAddresses() {
    return arriving.stream().anyMatch(guest -> !guest.settings().fixedAddresses().isEmpty());
  }

  Guests withoutMacAddresses() {
    return new Guests(
        leaving,
        arriving.stream()
            .map(guest -> new Guest(guest.container(), guest.settings().withoutMacAddress()))
            .toList());
  }

  /** Checks that every arrival can be connected to {@code network}, which has these pools. */
  void check(NetworkSpec network, List<Pool> pools, Obstacles obstacles) {
    if (arriving.isEmpty()) {
      return;
    }
    String who = Words.named("container", arriving.stream().map(Guest::name).toList());
    if (network.ingress() || network.configOnly()) {
      obstacles.add(
          NetworkCode.CANNOT_CONNECT,
          (network.ingress() ? "An ingress" : "A config-only") + " network cannot take " + who);
    } else if (network.isSwarmScoped() && !network.attachable()) {
      obstacles.add(
          NetworkCode.CANNOT_CONNECT, "A swarm network needs attachable: true to take " + who);
    }
    for (Guest guest : arriving) {
      if (Stream.of("host", "none").anyMatch(guest.container().networks()::containsKey)) {
        obstacles.add(
            NetworkCode.CANNOT_CONNECT,
            "Container "
                + guest.name()
                + " uses the network mode host or none, which excludes other networks");
      }
      for (String address : guest.settings().fixedAddresses()) {
        if (pools.stream().noneMatch(pool -> Pools.offers(pool, address))) {
          obstacles.add(
              NetworkCode.ADDRESS_DOES_NOT_FIT,
              "Container "
                  + guest.name()
                  + " has the fixed address "
                  + address
                  + ", which the new network would not offer. Change its address, or disconnect it"
                  + " first");
        }
      }
    }
  }
}

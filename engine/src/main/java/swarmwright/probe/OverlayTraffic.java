package swarmwright.probe;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import swarmwright.platform.Pinger;

/** Real traffic across one overlay to one node: small, at full size, and as TCP. */
final class OverlayTraffic {
  private static final int ECHOES = 20;
  private static final int TRIES = 3;
  private static final Duration FIRST_ANSWER = Duration.ofSeconds(1);
  private static final Duration SHORTEST_WAIT = Duration.ofMillis(200);

  private record Inside(int lost, Duration rtt, int largest, Optional<Boolean> carriesTcp) {}

  private OverlayTraffic() {}

  /**
   * {@code node} is a data-path address. A leg with no channel means that it could not be tried.
   */
  static Leg to(String node, Overlay overlay) {
    try {
      Map<Channel, Boolean> passed = new EnumMap<>(Channel.class);
      Optional<Inside> inside = overlay.sandbox().enter(() -> inside(node, overlay));
      passed.put(overlay.channel(), inside.isPresent());
      if (inside.isEmpty()) {
        return new Leg(node, passed, Optional.empty());
      }
      inside.get().carriesTcp().ifPresent(works -> passed.put(Channel.OVERLAY_TCP, works));
      return new Leg(node, passed, Optional.of(quality(node, overlay, inside.get())));
    } catch (IOException sandboxHasGone) {
      return new Leg(node, Map.of(), Optional.empty());
    }
  }

  private static Optional<Inside> inside(String node, Overlay overlay) throws IOException {
    // On the ingress network a task answers pings, but drops TCP to any port that is not published.
    List<String> sandboxes = overlay.possibleSandboxesOf(node);
    List<String> addresses =
        sandboxes.isEmpty() ? overlay.endpoints().getOrDefault(node, List.of()) : sandboxes;
    for (int i = 0; i < TRIES; i++) {
      String address = addresses.get(i % addresses.size());
      try (Pinger pinger = new Pinger(InetAddress.getByName(address))) {
        Optional<Duration> wait = reach(pinger);
        if (wait.isPresent()) {
          Map<Integer, Duration> answers =
              pinger.burst(Collections.nCopies(ECHOES, Pinger.SMALL), wait.get());
          OptionalInt largest =
              answers.isEmpty()
                  ? OptionalInt.empty()
                  : largest(pinger, overlay.innerMtu(), wait.get());
          if (largest.isPresent()) {
            return Optional.of(
                new Inside(
                    ECHOES - answers.size(),
                    Collections.min(answers.values()),
                    largest.getAsInt(),
                    sandboxes.isEmpty()
                        ? Optional.empty()
                        : Optional.of(Sockets.carriesTcpToAny(sandboxes))));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** How long to wait for an echo on this path, if any is answered. */
  private static Optional<Duration> reach(Pinger pinger) {
    return pinger.burst(Collections.nCopies(TRIES, Pinger.SMALL), FIRST_ANSWER).values().stream()
        .min(Duration::compareTo)
        .map(
            rtt -> Collections.min(List.of(SHORTEST_WAIT.plus(rtt.multipliedBy(3)), FIRST_ANSWER)));
  }

  private static OptionalInt largest(Pinger pinger, int most, Duration wait) {
    return SizeSearch.largest(
        Pinger.SMALL,
        most,
        sizes -> {
          Set<Integer> answered = new HashSet<>();
          pinger.burst(sizes, wait).keySet().forEach(place -> answered.add(sizes.get(place)));
          return answered;
        });
  }

  /** An overlay shows the path only up to its own MTU. Beyond that, the nodes ping each other. */
  private static Leg.Quality quality(String node, Overlay overlay, Inside inside)
      throws IOException {
    int loss = inside.lost() * 100 / ECHOES;
    long rtt = inside.rtt().toNanos() / 1000;
    int proved = inside.largest() + overlay.overhead();
    Optional<NetworkInterface> link =
        Sockets.sourceFor(node).flatMap(source -> Sockets.linkWith(source.getHostAddress()));
    int linkMtu = link.isPresent() ? link.get().getMTU() : proved;
    boolean drops = inside.largest() < overlay.innerMtu();
    if (drops || linkMtu <= proved) {
      return new Leg.Quality(loss, rtt, Math.min(proved, linkMtu), false, drops);
    }
    OptionalInt outside = outside(node, linkMtu);
    return outside.orElse(0) < proved
        ? new Leg.Quality(loss, rtt, proved, true, false)
        : new Leg.Quality(loss, rtt, outside.getAsInt(), false, outside.getAsInt() < linkMtu);
  }

  /** Empty if the node answers no ping, which many firewalls see to. */
  private static OptionalInt outside(String node, int linkMtu) throws IOException {
    if (!(InetAddress.getByName(node) instanceof Inet4Address address)) {
      return OptionalInt.empty();
    }
    try (Pinger pinger = new Pinger(address)) {
      Optional<Duration> wait = reach(pinger);
      return wait.isEmpty()
          ? OptionalInt.empty()
          : largest(pinger, Math.min(linkMtu, 0xffff), wait.get());
    }
  }
}

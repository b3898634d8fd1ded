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

/** Tests one overlay to one node with small pings, full-size pings and a TCP handshake. */
final class OverlayTraffic {
  private static final int ECHOES = 20;
  private static final int TRIES = 3;
  private static final Duration FIRST_ANSWER = Duration.ofSeconds(1);
  private static final Duration SHORTEST_WAIT = Duration.ofMillis(200);

  private record Measurement(int lost, Duration rtt, int largest, Optional<Boolean> carriesTcp) {}

  private OverlayTraffic() {}

  /** Tests the path to a data-path address. The leg has no channels if no test was possible. */
  static Leg to(String node, Overlay overlay) {
    try {
      Map<Channel, Boolean> passed = new EnumMap<>(Channel.class);
      Optional<Measurement> inside = overlay.sandbox().enter(() -> inside(node, overlay));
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

  private static Optional<Measurement> inside(String node, Overlay overlay) throws IOException {
    // On the ingress network a task answers pings, but drops TCP to any port that is not published.
    List<String> sandboxes = overlay.possibleSandboxesOf(node);
    List<String> addresses =
        sandboxes.isEmpty() ? overlay.endpoints().getOrDefault(node, List.of()) : sandboxes;
    for (int i = 0; i < TRIES; i++) {
      String address = addresses.get(i % addresses.size());
      try (Pinger pinger = new Pinger(InetAddress.getByName(address))) {
        Duration wait = echoTimeout(pinger).orElse(null);
        if (wait == null) {
          continue;
        }
        Map<Integer, Duration> answers =
            pinger.burst(Collections.nCopies(ECHOES, Pinger.SMALL), wait);
        OptionalInt largest =
            answers.isEmpty() ? OptionalInt.empty() : largest(pinger, overlay.innerMtu(), wait);
        if (largest.isPresent()) {
          Optional<Boolean> tcp =
              sandboxes.isEmpty()
                  ? Optional.empty()
                  : Optional.of(Sockets.carriesTcpToAny(sandboxes));
          Duration rtt = Collections.min(answers.values());
          return Optional.of(
              new Measurement(ECHOES - answers.size(), rtt, largest.getAsInt(), tcp));
        }
      }
    }
    return Optional.empty();
  }

  /** Returns how long to wait for an echo on this path, or empty if no ping is answered. */
  private static Optional<Duration> echoTimeout(Pinger pinger) {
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

  /** An overlay can measure the path only up to its own MTU, so larger sizes use host pings. */
  private static Leg.Quality quality(String node, Overlay overlay, Measurement inside)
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
    OptionalInt hostMtu = hostMtu(node, linkMtu);
    return hostMtu.orElse(0) < proved
        ? new Leg.Quality(loss, rtt, proved, true, false)
        : new Leg.Quality(loss, rtt, hostMtu.getAsInt(), false, hostMtu.getAsInt() < linkMtu);
  }

  /** Returns empty if the node answers no ping, which is common behind a firewall. */
  private static OptionalInt hostMtu(String node, int linkMtu) throws IOException {
    if (!(InetAddress.getByName(node) instanceof Inet4Address address)) {
      return OptionalInt.empty();
    }
    try (Pinger pinger = new Pinger(address)) {
      Optional<Duration> wait = echoTimeout(pinger);
      return wait.isEmpty()
          ? OptionalInt.empty()
          : largest(pinger, Math.min(linkMtu, 0xffff), wait.get());
    }
  }
}

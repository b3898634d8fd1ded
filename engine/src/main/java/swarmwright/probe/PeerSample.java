package swarmwright.probe;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Chooses each node's peers, so that the cost of a probe grows linearly in a large swarm. */
public final class PeerSample {
  /** Up to this many nodes, every pair is tested. */
  public static final int EVERY_PAIR = 20;

  private PeerSample() {}

  /**
   * Returns the positions of a node's peers in a ring of {@code size} nodes. The choice is
   * symmetric, because testing a direction takes both ends. It mixes near peers, which tend to
   * share a subnet, with far ones.
   */
  public static List<Integer> peers(int place, int size) {
    Set<Integer> peers = new TreeSet<>();
    if (size <= EVERY_PAIR) {
      for (int other = 0; other < size; other++) {
        peers.add(other);
      }
    } else {
      for (int distance : List.of(1, 2, size / 4, (size - 1) / 2)) {
        peers.add(Math.floorMod(place + distance, size));
        peers.add(Math.floorMod(place - distance, size));
      }
    }
    peers.remove(place);
    return List.copyOf(peers);
  }
}

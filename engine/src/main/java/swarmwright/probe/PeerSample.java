package swarmwright.probe;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Chooses who probes whom, so that the cost of a large swarm grows with its size alone. */
public final class PeerSample {
  /** Up to this many nodes, every pair is tested. */
  public static final int EVERY_PAIR = 20;

  private PeerSample() {}

  /**
   * The places of a node's peers in a ring of {@code size}. The choice is mutual, since only both
   * ends together can tell a direction. Near peers tend to share a subnet, and far ones not to.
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

package swarmwright.probe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/** Finds the largest packet that passes, in a few bursts, on a path that may also lose some. */
public final class SizeSearch {
  /** How many packets of a size must be lost before that size counts as too large. */
  private static final int COPIES = 8;

  private static final int TRIES = 3;
  private static final int STEPS = 16;
  private static final int MOST_BURSTS = 10;

  private SizeSearch() {}

  /**
   * Searches between two sizes. Returns empty if the peer stops answering altogether.
   *
   * @param passing a size that is known to pass
   * @param burst sends a packet of each size, and returns the sizes that were answered
   */
  public static OptionalInt largest(
      int passing, int most, Function<List<Integer>, Set<Integer>> burst) {
    if (!burst.apply(List.of(most)).isEmpty()) {
      return OptionalInt.of(most);
    }
    OptionalInt best = largestOf(Collections.nCopies(COPIES, most), passing, burst);
    int low = passing;
    int high = most;
    for (int i = 0; i < MOST_BURSTS && best.isPresent() && best.getAsInt() < most; i++) {
      // The next size goes into every burst: only its failure proves the limit.
      List<Integer> sizes = new ArrayList<>(Collections.nCopies(COPIES, low + 1));
      int step = (high - low + STEPS - 1) / STEPS;
      for (int size = low + step; size < high; size += step) {
        sizes.add(size);
      }
      best = largestOf(sizes, low, burst);
      if (best.orElse(low) == low) {
        break;
      }
      low = best.getAsInt();
      high = low + 1 < high ? Math.min(high, low + 2 * step) : most;
    }
    return best;
  }

  /** Packets of a size that passes follow the others, to show that the peer still answers. */
  private static OptionalInt largestOf(
      List<Integer> sizes, int passing, Function<List<Integer>, Set<Integer>> burst) {
    List<Integer> all = new ArrayList<>(sizes);
    all.addAll(Collections.nCopies(TRIES, passing));
    for (int i = 0; i < TRIES; i++) {
      Set<Integer> answered = burst.apply(all);
      if (!answered.isEmpty()) {
        return OptionalInt.of(Collections.max(answered));
      }
    }
    return OptionalInt.empty();
  }
}

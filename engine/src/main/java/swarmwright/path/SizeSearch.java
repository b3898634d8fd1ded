package swarmwright.path;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Finds the largest packet that passes, in a few bursts, on a path that may also lose some. */
public final class SizeSearch {
  /** Of a size that would end the search by failing, so many are sent. */
  private static final int COPIES = 8;

  private static final int STEPS = 16;
  private static final int MOST_BURSTS = 10;

  private SizeSearch() {}

  /**
   * Searches between two sizes.
   *
   * @param passing a size that is known to pass
   * @param burst sends a packet of each size, and returns the sizes that were answered
   */
  public static int largest(int passing, int most, Function<List<Integer>, Set<Integer>> burst) {
    if (!burst.apply(List.of(most)).isEmpty()
        || !burst.apply(Collections.nCopies(COPIES, most)).isEmpty()) {
      return most;
    }
    int low = passing;
    int high = most;
    for (int i = 0; i < MOST_BURSTS && low + 1 < most; i++) {
      // The next size goes into every burst: only its failure proves the limit.
      List<Integer> sizes = new ArrayList<>(Collections.nCopies(COPIES, low + 1));
      int step = (high - low + STEPS - 1) / STEPS;
      for (int size = low + step; size < high; size += step) {
        sizes.add(size);
      }
      Set<Integer> answered = burst.apply(sizes);
      if (answered.isEmpty()) {
        break;
      }
      low = Collections.max(answered);
      high = low + 1 < high ? Math.min(high, low + 2 * step) : most;
    }
    return low;
  }
}

package swarmwright.planner;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import swarmwright.address.AddressSpace;
import swarmwright.cluster.Observation;
import swarmwright.plan.Swap;

/** What all the drafts of a run intend together, against which each is judged. */
final class Ensemble {
  private final Observation seen;
  private final List<Move> moves;
  private final List<Swap> swaps;
  private final Set<String> going;
  private final Set<String> cured;
  private @Nullable AddressSpace space;

  Ensemble(List<Draft> drafts, Observation seen) {
    this.seen = seen;
    moves = drafts.stream().flatMap(draft -> draft.moves().stream()).toList();
    swaps = moves.stream().map(Move::swap).toList();
    going = swaps.stream().map(Swap::doomedId).collect(Collectors.toSet());
    cured = drafts.stream().flatMap(draft -> draft.cures().stream()).collect(Collectors.toSet());
  }

  List<Swap> swaps() {
    return swaps;
  }

  /** The IDs of the networks that are removed. */
  Set<String> going() {
    return going;
  }

  /** The IDs of the nodes that will have been put in order. */
  Set<String> cured() {
    return cured;
  }

  /** Made once, and not at all for a run that takes no address. */
  AddressSpace space() {
    if (space == null) {
      space = Move.intended(seen, moves);
    }
    return space;
  }
}

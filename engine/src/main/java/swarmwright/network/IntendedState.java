package swarmwright.network;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import swarmwright.address.AddressSpace;
import swarmwright.plan.NetworkTransition;
import swarmwright.swarm.Observation;

/** The state that all proposals of a run produce together. Each is checked against it. */
public final class IntendedState {
  private final Observation observed;
  private final List<AddressMove> moves;
  private final List<NetworkTransition> transitions;
  private final Set<String> going;
  private final Set<String> cured;
  private @Nullable AddressSpace space;

  public IntendedState(List<Proposal> proposals, Observation observed) {
    this.observed = observed;
    moves = proposals.stream().flatMap(proposal -> proposal.moves().stream()).toList();
    transitions = moves.stream().map(AddressMove::transition).toList();
    going = transitions.stream().map(NetworkTransition::oldId).collect(Collectors.toSet());
    cured =
        proposals.stream()
            .flatMap(proposal -> proposal.cures().stream())
            .collect(Collectors.toSet());
  }

  List<NetworkTransition> transitions() {
    return transitions;
  }

  /** The IDs of the networks that are removed. */
  Set<String> going() {
    return going;
  }

  /** The IDs of the broken nodes that the run repairs. */
  Set<String> cured() {
    return cured;
  }

  /** Made once, and not at all for a run that takes no address. */
  public AddressSpace space() {
    if (space == null) {
      space = AddressMove.intended(observed, moves);
    }
    return space;
  }
}

package swarmwright.probe;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import swarmwright.docker.Docker;
import swarmwright.swarm.Member;

/** A node's network, so that tests need no packets. */
public interface Wire {
  /** Whether packets from here leave that daemon's node. If not, nothing below sends any. */
  boolean startsAt(Docker docker);

  Sent send(Docker docker, Member self, ProbeScope scope);

  /** {@code sent} is what each node sent, by its address. */
  Received collect(Docker docker, Member self, ProbeScope scope, Map<String, Sent> sent);

  /**
   * Crosses the ingress network to some of the nodes that gossip has told this one of. It needs no
   * roster, and no help from the other end.
   */
  Exploration explore(Docker docker);

  /**
   * What came of that.
   *
   * @param ingressMtu 0 if nothing could be sent
   * @param legs by data-path address
   */
  record Exploration(int ingressMtu, List<Leg> legs) {
    public static final Exploration IMPOSSIBLE = new Exploration(0, List.of());

    public boolean wasPossible() {
      return ingressMtu > 0;
    }

    /**
     * The largest packet that passes everywhere, if some path loses what the node's link can send.
     */
    public Optional<Integer> narrowest() {
      return legs.stream()
          .flatMap(leg -> leg.quality().stream())
          .filter(Leg.Quality::dropsLarger)
          .map(Leg.Quality::mtu)
          .min(Integer::compare);
    }

    /** The largest packet that passes everywhere, if the ingress network sends larger ones. */
    public OptionalInt lossyAbove() {
      return legs.stream()
          .flatMap(leg -> leg.quality().stream())
          .filter(quality -> quality.losesPacketsOf(ingressMtu))
          .mapToInt(Leg.Quality::mtu)
          .min();
    }
  }
}

package swarmwright.probe;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import swarmwright.docker.Docker;
import swarmwright.swarm.Member;

/** Sends and receives a probe's packets. Tests replace it with a fake. */
public interface Wire {
  /** Whether this process runs on the daemon's node. If not, the other methods send nothing. */
  boolean startsAt(Docker docker);

  Sent send(Docker docker, Member self, ProbeScope scope);

  /** {@code sent} is what each node sent, by its address. */
  Received collect(Docker docker, Member self, ProbeScope scope, Map<String, Sent> sent);

  /**
   * Tests the ingress network to a sample of this node's gossip peers. It needs no scope, and
   * nothing has to run on the peers.
   */
  Exploration explore(Docker docker);

  /**
   * The result of {@link #explore}.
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

package swarmwright.swarm;

import java.util.List;
import java.util.Set;
import swarmwright.docker.Mount;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.protocol.Words;

/**
 * What keeps a service's tasks from running on any node that its constraints allow.
 *
 * @param nodeIds for {@link Kind#NODES}, those that will do
 * @param cause such as "volume data", for a message
 */
public record NodeAffinity(Kind kind, Set<String> nodeIds, String cause) {
  public static final NodeAffinity NONE = new NodeAffinity(Kind.NONE, Set.of(), "");

  /** How closely they are tied. */
  public enum Kind {
    NONE,
    /** Any task will do on any of some nodes, which have its image or the files that it reads. */
    NODES,
    /** Each task has data on its own node. */
    DATA
  }

  /** What a spec alone shows. A global service stays where it is, and a job is left to end. */
  public static NodeAffinity of(ServiceSpec spec, List<Mount> mounts, List<Task> tasks) {
    List<Mount> own = mounts.stream().filter(Mount::isFromNode).toList();
    if (own.isEmpty() || spec.isGlobal() || spec.isJob()) {
      return NONE;
    }
    List<Mount> data = own.stream().filter(Mount::holdsLocalData).toList();
    Set<String> homes = Tasks.homes(tasks).keySet();
    if (!data.isEmpty()) {
      return new NodeAffinity(Kind.DATA, Set.of(), Words.list(data));
    }
    return homes.isEmpty() ? NONE : new NodeAffinity(Kind.NODES, homes, Words.list(own));
  }
}

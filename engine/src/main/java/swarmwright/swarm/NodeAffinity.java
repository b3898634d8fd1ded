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
 * @param nodeIds for {@link Kind#NODES}, the nodes that the tasks can run on
 * @param cause such as "volume data", for a message
 */
public record NodeAffinity(Kind kind, Set<String> nodeIds, String cause) {
  public static final NodeAffinity NONE = new NodeAffinity(Kind.NONE, Set.of(), "");

  /** How strictly the tasks are bound to their nodes. */
  public enum Kind {
    NONE,
    /** A task can run on any of the nodes that have its image or the files that it reads. */
    NODES,
    /** Each task has data on its own node. */
    DATA
  }

  /**
   * Derives the affinity from mounts. Global services and jobs have none, as they are never moved.
   */
  public static NodeAffinity of(ServiceSpec spec, List<Mount> mounts, List<Task> tasks) {
    List<Mount> fromNode = mounts.stream().filter(Mount::isFromNode).toList();
    if (fromNode.isEmpty() || spec.isGlobal() || spec.isJob()) {
      return NONE;
    }
    List<Mount> data = fromNode.stream().filter(Mount::holdsLocalData).toList();
    Set<String> homes = Tasks.homes(tasks).keySet();
    if (!data.isEmpty()) {
      return new NodeAffinity(Kind.DATA, Set.of(), Words.list(data));
    }
    return homes.isEmpty() ? NONE : new NodeAffinity(Kind.NODES, homes, Words.list(fromNode));
  }
}

package swarmwright.services;

import swarmwright.docker.ServiceSpec;

/**
 * A platform that no node has. The service's new tasks stay pending, and its running tasks are left
 * alone, because Docker checks only constraints against a running task.
 */
public final class PlacementGate {
  private static final String NO_SYSTEM = "swarmwright-held";

  private PlacementGate() {}

  public static ServiceSpec close(ServiceSpec spec) {
    return spec.keeping(ServiceSpec.Kept.PLACEMENT).withPlatform(NO_SYSTEM);
  }

  /** The service's tasks on this node also stop, and their successors wait. */
  public static ServiceSpec closeAndEvict(ServiceSpec spec, String nodeId) {
    return Requeue.allAtOnce(close(spec).withConstraint("node.id!=" + nodeId));
  }

  public static boolean isClosed(ServiceSpec spec) {
    return spec.keeps(ServiceSpec.Kept.PLACEMENT);
  }

  public static ServiceSpec open(ServiceSpec spec) {
    return spec.restoring(ServiceSpec.Kept.PLACEMENT);
  }
}

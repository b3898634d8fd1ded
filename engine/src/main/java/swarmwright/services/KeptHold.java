package swarmwright.services;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.json.Documents;
import swarmwright.json.StoredAs;

/**
 * A hold that a run could not lift, because the service's tasks did not run again. It is stored in
 * a label of the service, where a later run finds it.
 *
 * @param ranBefore how many tasks must run again
 */
public record KeptHold(@StoredAs("pin") PlacementHold hold, int ranBefore) {
  public static final String LABEL = "swarmwright.hold";

  public static Optional<KeptHold> of(Service service) {
    try {
      return Optional.ofNullable(service.spec().labels().get(LABEL))
          .map(text -> Documents.read(text, KeptHold.class));
    } catch (IllegalArgumentException edited) {
      return Optional.empty();
    }
  }

  public ServiceSpec recordOn(ServiceSpec spec) {
    return spec.withLabel(LABEL, Documents.write(this));
  }

  public boolean canBeLifted(Service service, List<Task> tasks) {
    return hold.isHome(service.spec(), tasks, ranBefore);
  }
}

package swarmwright.audit;

import java.util.List;
import swarmwright.plan.Operation;

/** The modules of this package. */
public final class AuditOperations {
  private AuditOperations() {}

  public static List<Operation> all() {
    return List.of(new SwarmNetworkInfo());
  }
}

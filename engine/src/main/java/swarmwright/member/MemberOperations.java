package swarmwright.member;

import java.util.List;
import swarmwright.plan.Operation;

/** The modules of this package. */
public final class MemberOperations {
  private MemberOperations() {}

  public static List<Operation> all() {
    return List.of(new SwarmMember(), new SwarmPrune());
  }
}

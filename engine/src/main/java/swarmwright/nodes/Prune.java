package swarmwright.nodes;

import swarmwright.plan.Change;

/**
 * Something dead is removed. If it is no longer provably dead by then, it is spared and the run
 * goes on.
 */
public record Prune(String summary, boolean takesLock, String id) implements Change {
  @Override
  public boolean isOptional() {
    return true;
  }
}

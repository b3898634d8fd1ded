package swarmwright.swarm;

import java.util.Locale;
import swarmwright.docker.Info;

/** What a node is to the swarm. */
public enum Role {
  WORKER,
  MANAGER;

  public static Role of(Info info) {
    return info.isManager() ? MANAGER : WORKER;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package swarmwright.plan;

import java.util.List;
import swarmwright.json.Word;

/**
 * What becomes of one thing that depends on what a plan takes away. Results and saved plans show
 * it.
 *
 * @param id what the option {@code accept} takes
 * @param nodes the hostnames of the nodes where it stands; none for a service
 */
public record Verdict(String id, Outcome verdict, String msg, List<String> nodes) {
  /** What becomes of it. */
  public enum Outcome implements Word {
    CARRIED,
    ACCEPTED,
    REFUSED;

    @Override
    public String toString() {
      return word();
    }
  }

  public boolean isRefused() {
    return verdict == Outcome.REFUSED;
  }
}

package swarmwright.plan;

import java.util.List;

/**
 * What becomes of one thing that depends on what a plan takes away. Results and saved plans show
 * it.
 *
 * @param id what the option {@code accept} takes
 * @param verdict "carried", "accepted" or "refused"
 * @param nodes the hostnames of the nodes where it stands; none for a service
 */
public record Verdict(String id, String verdict, String msg, List<String> nodes) {
  public static final String CARRIED = "carried";
  public static final String ACCEPTED = "accepted";
  public static final String REFUSED = "refused";

  public boolean isRefused() {
    return verdict.equals(REFUSED);
  }
}

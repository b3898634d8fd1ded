package swarmwright.run;

import java.util.List;
import java.util.Map;
import swarmwright.swarm.Member;

/**
 * The hosts of a run of the role.
 *
 * @param hosts all that were surveyed, by their names in the inventory
 * @param managers those that can lead
 * @param unread why each of the others was not surveyed
 * @param networkPatience the seconds that a wait for a network may go without progress
 */
public record Play(
    Map<String, Member> hosts,
    List<String> managers,
    Map<String, String> unread,
    long networkPatience) {}

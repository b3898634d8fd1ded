package swarmwright.swarm;

import java.util.List;
import java.util.Set;
import swarmwright.address.Mention;

/**
 * A node's firewall, without the rules that Docker writes and rewrites by itself.
 *
 * @param dockerPorts the ports that Docker's own rules publish
 */
public record Firewall(List<Rule> rules, Set<Integer> dockerPorts) {
  /**
   * One rule, or one set of addresses.
   *
   * @param text without its comment, or anything else that could be a secret
   * @param mention what it says of traffic that can be a container's; its place is the chain
   * @param isSteady false where a program such as fail2ban adds and removes entries all day
   * @param yieldsToDocker whether it blocks traffic from a place that a starting daemon takes for
   *     itself
   */
  public record Rule(String text, Mention mention, boolean isSteady, boolean yieldsToDocker) {}
}

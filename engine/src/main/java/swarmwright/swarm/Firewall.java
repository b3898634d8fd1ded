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
   * @param mention the addresses in the rule that could be a container's, with the chain as their
   *     place
   * @param isSteady false where a program such as fail2ban adds and removes entries all day
   * @param yieldsToDocker whether it is a blocking rule that a starting daemon would flush or put
   *     its own rules ahead of
   */
  public record Rule(String text, Mention mention, boolean isSteady, boolean yieldsToDocker) {}
}

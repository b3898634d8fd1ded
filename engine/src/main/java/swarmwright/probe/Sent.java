package swarmwright.probe;

import java.util.List;
import java.util.Set;

/**
 * The results of one node's round of sending.
 *
 * @param strangers the peers for which gossip has given it no address on the ingress network
 * @param failed the targets that did not work, among those {@code tried}
 * @param untested what could not be tested and why, worded without the node's name
 */
public record Sent(
    Origin origin,
    Datagrams datagrams,
    List<Leg> legs,
    Set<String> strangers,
    List<Target> tried,
    List<Target> failed,
    List<String> untested) {
  /**
   * Facts about a node that help to find the cause of a blockage.
   *
   * @param link its interface for overlay traffic; empty if none has its address
   * @param vendor who made the machine, or its hypervisor
   */
  public record Origin(String link, String vendor, boolean ownsAddress, boolean holdsIngress) {}

  /** Identifies this node's datagrams to a peer. {@code port} is 0 if none were sent. */
  public record Datagrams(Set<String> sources, int port, long sentAtMillis) {}

  /** The result for a node that could send nothing. */
  public static Sent nothing(String why) {
    return new Sent(
        new Origin("", "", true, false),
        new Datagrams(Set.of(), 0, 0),
        List.of(),
        Set.of(),
        List.of(),
        List.of(),
        List.of("nothing was sent: " + why));
  }
}

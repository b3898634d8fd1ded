package swarmwright.probe;

import java.util.List;

/**
 * Which of its peers' datagrams passed a node's firewall. A hop in neither list was not tested.
 *
 * @param untested the reasons for that, worded without the node's name
 */
public record Received(List<Hop> arrived, List<Hop> missing, List<String> untested) {
  public static final Received NOTHING = new Received(List.of(), List.of(), List.of());
}

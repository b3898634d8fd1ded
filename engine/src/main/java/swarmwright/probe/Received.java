package swarmwright.probe;

import java.util.List;

/**
 * Which of its peers' datagrams got through a node's firewall. One in neither list is unknown.
 *
 * @param untested why, in words that fit any node
 */
public record Received(List<Hop> arrived, List<Hop> missing, List<String> untested) {
  public static final Received NOTHING = new Received(List.of(), List.of(), List.of());
}

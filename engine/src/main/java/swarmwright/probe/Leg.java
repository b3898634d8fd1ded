package swarmwright.probe;

import java.util.Map;
import java.util.Optional;

/**
 * One node's test results for its path to another node.
 *
 * @param passed the result of each tested channel; only the peer knows whether a datagram arrived
 */
public record Leg(String to, Map<Channel, Boolean> passed, Optional<Quality> quality) {
  /**
   * Measured with echoes across an overlay.
   *
   * @param mtu the largest packet that passes between the nodes, tunnel headers included
   * @param isAtLeast whether larger ones could not be tried
   * @param dropsLarger whether the sender's link takes larger ones, which are then lost
   */
  public record Quality(
      int lossPercent, long rttMicros, int mtu, boolean isAtLeast, boolean dropsLarger) {
    public boolean losesPacketsOf(int size) {
      return dropsLarger && mtu < size;
    }
  }

  static Leg of(String to, Channel channel, boolean passed) {
    return new Leg(to, Map.of(channel, passed), Optional.empty());
  }
}

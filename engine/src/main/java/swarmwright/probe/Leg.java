package swarmwright.probe;

import java.util.Map;
import java.util.Optional;

/**
 * What one node saw of its path to another.
 *
 * @param passed for each channel that was tested; whether a datagram arrived, only the peer can say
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
}

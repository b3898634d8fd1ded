package swarmwright.platform;

/** A destination that the kernel sends out of a device. */
public record Route(String destination, String device) {
  /** VPN clients install a default route as two halves, or as 2000::/3. */
  public boolean isDefault() {
    int prefix = Integer.parseInt(destination.substring(destination.indexOf('/') + 1));
    return prefix < (destination.contains(":") ? 7 : 8);
  }
}

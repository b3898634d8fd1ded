package swarmwright.docker;

/**
 * One entry of a network's {@code Containers}.
 *
 * @param key a container's ID, {@code NET-sbox}, {@code lb-NET}, or {@code ep-ID} if no sandbox has
 *     it
 */
public record Endpoint(String key, String name, String id, String ipv4, String ipv6) {
  public boolean isIngressSandbox() {
    return key.endsWith("-sbox") && !key.startsWith("ep-");
  }

  public boolean isLoadBalancer() {
    return key.startsWith("lb-") && !isIngressSandbox();
  }

  public boolean isContainer() {
    return key.matches("[0-9a-f]{64}");
  }
}

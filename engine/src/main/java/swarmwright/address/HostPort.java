package swarmwright.address;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address as the swarm's options take it: an IP address, a name or an interface, and a port. */
public record HostPort(String host, int port) {
  private static final int SWARM_PORT = 2377;

  private static final Pattern FORM =
      Pattern.compile("(?:tcp://)?(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");

  public static Optional<HostPort> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Subnet.address(text)
          .filter(unused -> !text.contains("/"))
          .map(ipv6 -> new HostPort(ipv6, SWARM_PORT));
    }
    String host = parts.group(1) == null ? parts.group(2) : parts.group(1);
    int port = parts.group(3) == null ? SWARM_PORT : Integer.parseInt(parts.group(3));
    Optional<String> ip = Subnet.address(host);
    boolean isMistypedIp = ip.isEmpty() && host.matches("[\\d.]+|.*:.*");
    return isMistypedIp || port < 1 || port > 65535
        ? Optional.empty()
        : Optional.of(new HostPort(ip.orElse(host), port));
  }

  public static List<HostPort> parseAll(Collection<String> texts) {
    return texts.stream().flatMap(text -> parse(text).stream()).distinct().toList();
  }

  public boolean isIp() {
    return Subnet.address(host).isPresent();
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}

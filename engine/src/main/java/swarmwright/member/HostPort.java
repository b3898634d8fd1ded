package swarmwright.member;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import swarmwright.address.Subnet;

/** An address as the swarm's options take it: an IP address, a name or an interface, and a port. */
record HostPort(String host, int port) {
  private static final int SWARM_PORT = 2377;
  private static final int PROBE_MILLIS = 3000;
  private static final Pattern FORM =
      Pattern.compile("(?:tcp://)?(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");

  static Optional<HostPort> parse(String text) {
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

  static List<HostPort> parseAll(Collection<String> texts) {
    return texts.stream().flatMap(text -> parse(text).stream()).distinct().toList();
  }

  boolean isIp() {
    return Subnet.address(host).isPresent();
  }

  /** Its IP addresses; none if the name does not resolve. */
  List<String> resolve() {
    try {
      return Stream.of(InetAddress.getAllByName(host))
          .flatMap(each -> Subnet.address(each.getHostAddress()).stream())
          .toList();
    } catch (java.net.UnknownHostException e) {
      return List.of();
    }
  }

  /** Why this machine cannot connect to it, if it cannot. */
  Optional<String> probe() {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(host, port), PROBE_MILLIS);
      return Optional.empty();
    } catch (java.net.UnknownHostException e) {
      return Optional.of(this + ": the name does not resolve");
    } catch (IOException e) {
      return Optional.of(this + ": " + String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
    }
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}

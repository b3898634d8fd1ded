package swarmwright.docker;

import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Suggestions;

/**
 * A daemon's address, from the spellings that Docker's clients accept.
 *
 * @param port 0 if none was given
 * @param path the socket for unix and ssh, else a prefix for every request
 */
record DaemonAddress(Scheme scheme, String user, String host, int port, String path) {
  enum Scheme {
    UNIX,
    TCP,
    HTTPS,
    SSH
  }

  private static final Pattern SOCKET =
      Pattern.compile("(?i)(?:(?:http\\+)?unix:/*|/+)([^/\\x00][^\\x00]*)");
  // Neither user nor host may start with a dash, and a path holds nothing that a shell would read.
  private static final Pattern REMOTE =
      Pattern.compile(
          "(?i)(?:(?<scheme>tcp|https?|ssh)://)?(?:(?<user>\\w[\\w.@-]*)@)?"
              + "(?:(?<name>\\w[\\w.-]*)|\\[(?<ipv6>[0-9a-f:.]+(?:%\\w+)?)])?"
              + "(?::(?<port>[1-9]\\d{0,4}))?(?<path>/[\\w./@+-]*)?");

  static boolean isSocket(String typed) {
    return SOCKET.matcher(typed).matches();
  }

  static DaemonAddress parse(String typed) {
    Matcher socket = SOCKET.matcher(typed);
    if (socket.matches()) {
      return new DaemonAddress(Scheme.UNIX, "", "", 0, "/" + socket.group(1));
    }
    Matcher remote = REMOTE.matcher(typed);
    if (!remote.matches()) {
      throw invalid(typed);
    }
    Function<String, String> part = group -> Objects.requireNonNullElse(remote.group(group), "");
    Scheme scheme =
        switch (part.apply("scheme").toLowerCase(Locale.ROOT)) {
          case "ssh" -> Scheme.SSH;
          case "https" -> Scheme.HTTPS;
          default -> Scheme.TCP;
        };
    String user = part.apply("user");
    String host = part.apply("name") + part.apply("ipv6");
    int port = Integer.parseInt("0" + part.apply("port"));
    boolean clear =
        scheme == Scheme.SSH
            ? !host.isEmpty()
            : user.isEmpty() && (port > 0 || !(part.apply("scheme").isEmpty() || host.isEmpty()));
    if (!clear || port > 65535) {
      throw invalid(typed);
    }
    return new DaemonAddress(
        scheme,
        user,
        host.isEmpty() ? "localhost" : host,
        port,
        part.apply("path").replaceFirst("/+$", ""));
  }

  int portOr(int usual) {
    return port == 0 ? usual : port;
  }

  private static Failure invalid(String typed) {
    String shown = typed.replaceFirst("(?s):(?!//).*@", ":********@");
    return new Failure(
        RequestCode.INVALID_OPTION,
        Suggestions.quote(shown)
            + " is not a daemon's address. Use unix:///path, tcp://host:port or ssh://user@host"
            + (shown.equals(typed) ? "." : ", without a password."));
  }
}

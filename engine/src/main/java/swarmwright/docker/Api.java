package swarmwright.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Request;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import swarmwright.json.Json;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Suggestions;

/** HTTP calls to one daemon, at one API version. */
final class Api {
  private static final int OLDEST_MINOR = 41;

  private interface Reader<T> {
    T read(InputStream body) throws IOException;
  }

  private final DockerHttpClient client;
  private final String host;
  private final int minor;
  private final int daemonMinor;
  private final Consumer<Call> observer;
  private final Runnable pulse;

  private Api(
      DockerHttpClient client,
      String host,
      int minor,
      int daemonMinor,
      Consumer<Call> observer,
      Runnable pulse) {
    this.pulse = pulse;
    this.client = client;
    this.host = host;
    this.minor = minor;
    this.daemonMinor = daemonMinor;
    this.observer = observer;
  }

  static Api negotiate(DockerHttpClient client, Connection connection) {
    String wanted = connection.args().get(Connection.API_VERSION);
    OptionalInt pinned = minor(wanted);
    if (pinned.isEmpty() && !wanted.equalsIgnoreCase("auto")) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          "Option \"api_version\" must be \"auto\" or a version such as \"1.41\", not "
              + Suggestions.quote(wanted)
              + ".");
    }
    try (Response ping =
        client.execute(Request.builder().method(Request.Method.GET).path("/_ping").build())) {
      String notDocker =
          "what listens there is not Docker's API, or wants TLS (HTTP "
              + ping.getStatusCode()
              + ")";
      int supported =
          minor(String.valueOf(ping.getHeader("Api-Version")))
              .orElseThrow(() -> DockerException.noAnswer(connection.host(), notDocker));
      if (supported < OLDEST_MINOR || pinned.orElse(supported) > supported) {
        int needed = Math.max(OLDEST_MINOR, pinned.orElse(supported));
        String cause = "The daemon at " + connection.host() + " speaks API 1." + supported;
        throw new Failure(
            DockerCode.UNSUPPORTED_API_VERSION,
            cause + ", and 1." + needed + " is needed. Upgrade Docker, or leave api_version out.");
      }
      return new Api(
          client, connection.host(), pinned.orElse(supported), supported, call -> {}, () -> {});
    }
  }

  private static OptionalInt minor(String version) {
    return version.matches("v?1\\.\\d{1,3}")
        ? OptionalInt.of(Integer.parseInt(version.substring(version.indexOf('.') + 1)))
        : OptionalInt.empty();
  }

  /** The minor number of the API version, such as 41 for 1.41. */
  int minor() {
    return minor;
  }

  /** A spec that is read or written at an older version silently loses the newer fields. */
  Api atDaemonVersion() {
    return new Api(client, host, daemonMinor, daemonMinor, observer, pulse);
  }

  /** Returns a client with at most this API version, for a field that later versions omit. */
  Api atMost(int most) {
    return new Api(client, host, Math.min(daemonMinor, most), daemonMinor, observer, pulse);
  }

  Api observedBy(Consumer<Call> next) {
    return new Api(client, host, minor, daemonMinor, observer.andThen(next), pulse);
  }

  Api pulsing(Runnable next) {
    return new Api(client, host, minor, daemonMinor, observer, next);
  }

  /** Makes text safe as one path segment or query value. */
  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  static String filter(String key, String value) {
    return filter(key, List.of(value));
  }

  /** Docker lists whatever matches any of the values. */
  static String filter(String key, Collection<String> values) {
    ObjectNode filters = Json.object();
    values.forEach(filters.putArray(key)::add);
    return "filters=" + escape(new String(Json.write(filters), UTF_8));
  }

  JsonNode get(String path) {
    return call(Request.Method.GET, path, null, Json::read);
  }

  Optional<JsonNode> container(String id) {
    return find("/containers/" + escape(id) + "/json");
  }

  Optional<JsonNode> find(String path) {
    try {
      return Optional.of(get(path));
    } catch (DockerException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  <T> List<T> list(String path, Function<JsonNode, T> view) {
    return call(Request.Method.GET, path, null, body -> Json.readEach(body, view));
  }

  JsonNode post(String path, JsonNode body) {
    return call(Request.Method.POST, path, Json.write(body), Json::read);
  }

  String text(String path) {
    return call(Request.Method.GET, path, null, body -> new String(body.readAllBytes(), UTF_8));
  }

  JsonNode upload(String path, byte[] tar) {
    return call(Request.Method.POST, path, "application/x-tar", tar, Json::read);
  }

  /** A POST without a body. The transport may repeat it, so it must be harmless to repeat. */
  void trigger(String path) {
    call(Request.Method.POST, path, null, Json::read);
  }

  /** Deletes an object; one that is gone already is no error. */
  void delete(String path) {
    try {
      call(Request.Method.DELETE, path, new byte[0], Json::read);
    } catch (DockerException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }

  private <T> T call(Request.Method method, String path, byte @Nullable [] body, Reader<T> reader) {
    return call(method, path, "application/json", body, reader);
  }

  private <T> T call(
      Request.Method method, String path, String type, byte @Nullable [] body, Reader<T> reader) {
    Call call = new Call(method.name(), path);
    observer.accept(call);
    Request.Builder request = Request.builder().method(method).path("/v1." + minor + path);
    if (body != null) {
      // The transport silently repeats a write that got 503, unless its body is a stream.
      request.putHeader("Content-Type", type).body(new ByteArrayInputStream(body));
    }
    try (Response response =
        client instanceof DeadlineClient slow
            ? slow.execute(request.build(), pulse)
            : client.execute(request.build())) {
      int status = response.getStatusCode();
      if (status >= 300 && status != 304) {
        throw new DockerException(
            status, "Docker answered " + status + " to " + call + ": " + reason(response));
      }
      return reader.read(response.getBody());
    } catch (IOException e) {
      throw DockerException.noAnswer(host, "its reply to " + call + " is not JSON");
    }
  }

  private static String reason(Response response) {
    try {
      return Json.text(Json.read(response.getBody()), "/message").strip();
    } catch (IOException notJson) {
      return "no reason given";
    }
  }
}

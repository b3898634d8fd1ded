package swarmwright.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import swarmwright.Engine;
import swarmwright.docker.Transports;
import swarmwright.observe.HostReader;
import swarmwright.observe.Observer;
import swarmwright.platform.Time;
import swarmwright.run.MailFolder;

/**
 * The real engine, for {@link FakeSwarmServer}: its probes cross a fake wire, and it adds its kind
 * of call, the sizes of its request and its result, and its peak memory to the file {@code
 * BENCH_CALLS}.
 */
public final class MeasuredEngine {
  /** A server with nothing on it but Docker. */
  private static final class BareHost implements HostReader {
    @Override
    public boolean isDirect(Observer observer) {
      return true;
    }

    @Override
    public List<String> read(Observer observer) {
      return new FakeHost().report();
    }
  }

  private MeasuredEngine() {}

  public static void main(String[] unused) throws IOException {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    int status = serve(System.in.readAllBytes(), result);
    result.writeTo(System.out);
    System.out.flush();
    System.exit(status);
  }

  static int serve(byte[] request, ByteArrayOutputStream result) throws IOException {
    int status =
        new Engine(
                Transports::dial,
                Time.SYSTEM,
                List.of(new FakeWire(List::of)),
                new BareHost(),
                MailFolder::new,
                System.getenv())
            .serve(
                new ByteArrayInputStream(request),
                new PrintStream(result, true, UTF_8),
                line -> {});
    String kibibytes =
        Files.readString(Path.of("/proc/self/status"))
            .replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1");
    Files.writeString(
        Path.of(System.getenv("BENCH_CALLS")),
        kind(new String(request, UTF_8))
            + " "
            + request.length
            + " "
            + result.size()
            + " "
            + kibibytes
            + "\n",
        CREATE,
        APPEND);
    return status;
  }

  private static String kind(String request) {
    if (request.contains("\"survey\":")) {
      return "survey";
    }
    return request.contains("\"work\":")
        ? "node"
        : request.contains("\"handover\":") ? "lead" : "plan";
  }
}

package swarmwright.plan;

import com.github.dockerjava.transport.DockerHttpClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import swarmwright.docker.Call;
import swarmwright.docker.Connection;
import swarmwright.docker.Dialer;
import swarmwright.docker.Docker;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Request;
import swarmwright.protocol.Result;

/** One request being served: its options, its daemons, its clock and its result. */
public final class Run implements AutoCloseable {
  /** How long a wait may go without progress. */
  public static final Option<Duration> WAIT_TIMEOUT = Option.seconds("wait_timeout", 1).orElse(120);

  private final Request request;
  private final Args args;
  private final Result result;
  private final Dialer dialer;
  private final Time time;
  private final Consumer<String> log;
  private final Map<String, Docker> daemons = new HashMap<>();
  private final List<DockerHttpClient> clients = new ArrayList<>();

  public Run(
      Request request, Args args, Result result, Dialer dialer, Time time, Consumer<String> log) {
    this.request = request;
    this.args = args;
    this.result = result;
    this.dialer = dialer;
    this.time = time;
    this.log = log;
  }

  public Args args() {
    return args;
  }

  public boolean checkMode() {
    return request.checkMode();
  }

  public boolean wantsDiff() {
    return request.diff();
  }

  public Result result() {
    return result;
  }

  public Time time() {
    return time;
  }

  /** The daemon at {@code docker_host}. */
  public Docker docker() {
    return docker(args.get(Connection.HOST));
  }

  /** Another daemon, reached with the same settings. In check mode none can be written to. */
  public Docker docker(String host) {
    return daemons.computeIfAbsent(host, this::open);
  }

  private static void forbidWrite(Call call) {
    if (call.isWrite()) {
      throw new IllegalStateException("check mode tried to send " + call);
    }
  }

  public Waiter waiter() {
    return waiter(args.get(WAIT_TIMEOUT));
  }

  /**
   * For what happens soon or never: gives up after {@code most}, or sooner if the request says so.
   */
  public Waiter briefWaiter(Duration most) {
    return waiter(Collections.min(List.of(most, args.get(WAIT_TIMEOUT))));
  }

  public Waiter waiter(Duration patience) {
    return new Waiter(time, patience, this::progress);
  }

  /** The same request in check mode, with a result of its own that nobody sees. */
  public Run rehearsal() {
    return new Run(
        new Request(request.module(), request.args(), true, false),
        args,
        new Result(),
        dialer,
        time,
        this::progress);
  }

  public void progress(String line) {
    log.accept(result.redact(line));
  }

  /** Reports the state before and after, if a diff was asked for. */
  public void diff(Map<String, ?> before, Map<String, ?> after) {
    if (wantsDiff()) {
      result.put("diff", Map.of("before", before, "after", after));
    }
  }

  private Docker open(String host) {
    Connection connection = new Connection(host, args);
    DockerHttpClient client = dialer.dial(connection);
    clients.add(client);
    return Docker.open(client, connection)
        .observedBy(
            call -> {
              if (checkMode()) {
                forbidWrite(call);
              }
              if (args.get(Connection.DEBUG)) {
                progress(call.toString());
              }
            });
  }

  @Override
  public void close() {
    for (DockerHttpClient client : clients) {
      try {
        client.close();
      } catch (IOException e) {
        progress("A connection did not close cleanly: " + e.getMessage());
      }
    }
  }
}

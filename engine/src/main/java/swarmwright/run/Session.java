package swarmwright.run;

import com.github.dockerjava.transport.DockerHttpClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import swarmwright.docker.Connection;
import swarmwright.docker.Dialer;
import swarmwright.docker.Docker;
import swarmwright.observe.Daemons;
import swarmwright.observe.HostReader;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;
import swarmwright.platform.Time;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Request;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Result;

/** One request being served: its options, its daemons, its clock and its result. */
public final class Session implements AutoCloseable {
  private final Request request;
  private final Args args;
  private final Result result;
  private final Dialer dialer;
  private final Time time;
  private final List<Object> devices;
  private final HostReader hostReader;
  private final Function<Path, Mailbox> mailboxes;
  private final Consumer<String> log;
  private final Map<String, Docker> daemons = new HashMap<>();
  private final List<DockerHttpClient> clients = new ArrayList<>();
  private Optional<Reporter> reporter = Optional.empty();
  private String speaker = "";

  public Session(
      Request request,
      Args args,
      Result result,
      Dialer dialer,
      Time time,
      List<Object> devices,
      HostReader hostReader,
      Function<Path, Mailbox> mailboxes,
      Consumer<String> log) {
    this.hostReader = hostReader;
    this.request = request;
    this.args = args;
    this.result = result;
    this.dialer = dialer;
    this.time = time;
    this.devices = devices;
    this.mailboxes = mailboxes;
    this.log = log;
  }

  public Args args() {
    return args;
  }

  public Result result() {
    return result;
  }

  public boolean wantsDiff() {
    return request.diff();
  }

  /** Reports the state before and after, if a diff was asked for. */
  public void diff(Map<String, ?> before, Map<String, ?> after) {
    if (wantsDiff()) {
      result.put("diff", Map.of("before", before, "after", after));
    }
  }

  /** Reads the daemon at {@code docker_host} and those in {@code nodes}. */
  public Observer observer() {
    return observer(Optional.empty(), args.get(RunOptions.WAIT_TIMEOUT));
  }

  Observer observer(Optional<String> managerHost, Duration patience) {
    return new Observer(
        new Daemons(
            host -> daemons.computeIfAbsent(host, this::open),
            args.get(Connection.HOST),
            managerHost,
            args.get(RunOptions.NODES),
            hostReader,
            !isCheckMode()),
        new Waiter(time, patience, this::progress));
  }

  /**
   * An interface to the machine, such as its network, which tests replace with a fake. Empty in
   * check mode.
   */
  public <T> Optional<T> device(Class<T> type) {
    return isCheckMode() ? Optional.empty() : Optional.of(deviceToRead(type));
  }

  /** The same, for a question that changes nothing. */
  public <T> T deviceToRead(Class<T> type) {
    return devices.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  boolean isCheckMode() {
    return request.checkMode();
  }

  /** From now on, progress also goes to the playbook, and into the result's {@code taken}. */
  public void reportTo(Path mailbox) {
    reporter = Optional.of(new Reporter(() -> mailboxes.apply(mailbox)));
    result.put("taken", reporter.get().lines());
  }

  /**
   * Puts the host's name before each line about a wait, since several hosts may be waiting at once.
   */
  void speakAs(String host) {
    speaker = host + ": ";
  }

  Playbook playbook(Runnable renewLock) {
    return new Playbook(
        reporter
            .orElseThrow(
                () ->
                    new Failure(
                        RequestCode.INVALID_OPTION, "Option \"handover\" needs a \"mailbox\"."))
            .mailbox(),
        time,
        renewLock);
  }

  /** A line that begins with a space is about the step before it. */
  void progress(String line) {
    String shown =
        result
            .redact(line.startsWith(" ") ? "  " + speaker + line.strip() : line)
            // A name from a node must neither begin a line of its own nor steer the terminal.
            .replaceAll("\\p{Cc}", " ");
    log.accept(shown);
    reporter.ifPresent(playbook -> playbook.say(shown));
  }

  /** In check mode no daemon can be written to. */
  private Docker open(String host) {
    Connection connection = new Connection(host, args);
    DockerHttpClient client = dialer.dial(connection);
    clients.add(client);
    return Docker.open(client, connection)
        .observedBy(
            call -> {
              if (isCheckMode() && call.isWrite()) {
                throw new IllegalStateException("check mode tried to send " + call);
              }
              if (args.get(Connection.DEBUG)) {
                log.accept(result.redact(call.toString()));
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
    reporter.ifPresent(Reporter::close);
  }
}

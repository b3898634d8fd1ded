package swarmwright.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A relay in front of a lab daemon, which lets a test act just before or after one write. */
public final class Wiretap implements AutoCloseable {
  /** When to act, relative to the daemon's handling of the write. */
  public enum Moment {
    BEFORE,
    AFTER
  }

  private final Path path;
  private final ServerSocketChannel server;
  private final AtomicInteger countdown = new AtomicInteger();
  private volatile Pattern write = Pattern.compile("$^");
  private volatile Moment moment = Moment.BEFORE;
  private volatile BooleanSupplier action = () -> true;
  private volatile boolean fired;

  public Wiretap(Lab lab, int node) throws IOException {
    path = lab.dir().resolve("tap" + node + ".sock");
    server =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(path));
    UnixDomainSocketAddress daemon =
        UnixDomainSocketAddress.of(lab.host(node).substring("unix://".length()));
    background(
        () -> {
          while (server.isOpen()) {
            SocketChannel client = server.accept();
            background(() -> relay(client, daemon));
          }
          return null;
        });
  }

  public String host() {
    return "unix://" + path;
  }

  /**
   * Acts at the {@code nth} request line that matches. If {@code action} gives false, the
   * connection is cut.
   */
  public void at(Moment moment, String requestLine, int nth, BooleanSupplier action) {
    this.write = Pattern.compile(requestLine.replaceFirst(" ", " /v[\\\\d.]+"));
    this.moment = moment;
    this.action = action;
    fired = false;
    countdown.set(nth);
  }

  public void before(String requestLine, Runnable action) {
    at(
        Moment.BEFORE,
        requestLine,
        1,
        () -> {
          action.run();
          return true;
        });
  }

  public boolean hasFired() {
    return fired;
  }

  private Void relay(SocketChannel client, UnixDomainSocketAddress address) throws IOException {
    AtomicBoolean awaitsReply = new AtomicBoolean();
    try (client;
        SocketChannel daemon = SocketChannel.open(address)) {
      background(() -> pump(daemon, client, chunk -> !awaitsReply.getAndSet(false) || fire()));
      return pump(
          client,
          daemon,
          chunk -> {
            if (!write.matcher(chunk).lookingAt() || countdown.decrementAndGet() != 0) {
              return true;
            }
            awaitsReply.set(moment == Moment.AFTER);
            return moment == Moment.AFTER || fire();
          });
    }
  }

  private boolean fire() {
    fired = true;
    return action.getAsBoolean();
  }

  private static Void pump(SocketChannel from, SocketChannel to, Predicate<String> passes)
      throws IOException {
    try (from;
        to) {
      ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
      while (from.read(buffer.clear()) > 0
          && passes.test(new String(buffer.array(), 0, Math.min(200, buffer.position()), UTF_8))) {
        to.write(buffer.flip());
      }
    }
    return null;
  }

  private static void background(Callable<Void> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  /** Runs the engine through this relay, and kills it with SIGKILL at the given write. */
  public void kill(
      Lab lab, int node, String module, String args, Moment moment, String requestLine, int nth) {
    CompletableFuture<Process> engine = new CompletableFuture<>();
    at(
        moment,
        requestLine,
        nth,
        () -> {
          engine.join().destroyForcibly().onExit().join();
          return false;
        });
    Exec.Started started = lab.start(node, module, args, false);
    engine.complete(started.process());
    Exec killed = started.await();
    assertThat(killed.status())
        .as("killed %s %s #%d: %s", moment, requestLine, nth, killed)
        .isEqualTo(128 + 9);
  }

  @Override
  public void close() throws IOException {
    server.close();
    Files.delete(path);
  }
}

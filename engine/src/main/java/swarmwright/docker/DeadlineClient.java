package swarmwright.docker;

import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Request;

/** Bounds each call, body included. The transport's own timeout does nothing on a unix socket. */
final class DeadlineClient implements DockerHttpClient {
  private static final Duration PULSE = Duration.ofSeconds(1);

  private final DockerHttpClient transport;
  private final String host;
  private final Duration limit;
  private final ExecutorService callers =
      Executors.newCachedThreadPool(
          call -> {
            Thread thread = new Thread(call, "docker-call");
            thread.setDaemon(true);
            return thread;
          });

  DeadlineClient(DockerHttpClient transport, String host, Duration limit) {
    this.transport = transport;
    this.host = host;
    this.limit = limit;
  }

  @Override
  public Response execute(Request request) {
    return execute(request, () -> {});
  }

  /** Runs {@code meanwhile} on this thread, each second that the reply takes. */
  Response execute(Request request, Runnable meanwhile) {
    Future<Response> call = callers.submit(() -> readWhole(request));
    try {
      return await(call, meanwhile);
    } catch (TimeoutException | InterruptedException e) {
      call.cancel(true);
      String sent = request.method() + " " + request.path();
      throw DockerException.noAnswer(
          host, "no reply to " + sent + " within " + limit.toSeconds() + " s");
    } catch (ExecutionException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw cause instanceof Failure failure
          ? failure
          : DockerException.noAnswer(
              host,
              Objects.requireNonNullElse(cause.getMessage(), "the connection broke")
                  .replaceFirst("^Connect to .* failed: ", ""));
    }
  }

  private Response readWhole(Request request) throws IOException {
    try (Response response = transport.execute(request)) {
      byte[] body = response.getBody().readAllBytes();
      return new BufferedResponse(response.getStatusCode(), response.getHeaders(), body);
    }
  }

  private Response await(Future<Response> call, Runnable meanwhile)
      throws ExecutionException, InterruptedException, TimeoutException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (deadline - System.nanoTime() > PULSE.toNanos()) {
      try {
        return call.get(PULSE.toNanos(), TimeUnit.NANOSECONDS);
      } catch (TimeoutException stillWaiting) {
        meanwhile.run();
      }
    }
    return call.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() throws IOException {
    callers.shutdownNow();
    transport.close();
  }
}

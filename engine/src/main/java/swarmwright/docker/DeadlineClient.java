package swarmwright.docker;

import com.github.dockerjava.transport.DockerHttpClient;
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
    Future<Response> call =
        callers.submit(
            () -> {
              try (Response response = transport.execute(request)) {
                return new BufferedResponse(
                    response.getStatusCode(),
                    response.getHeaders(),
                    response.getBody().readAllBytes());
              }
            });
    try {
      return call.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | InterruptedException e) {
      call.cancel(true);
      throw DockerException.noAnswer(
          host,
          "no reply to "
              + request.method()
              + " "
              + request.path()
              + " within "
              + limit.toSeconds()
              + " s");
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

  @Override
  public void close() throws IOException {
    callers.shutdownNow();
    transport.close();
  }
}

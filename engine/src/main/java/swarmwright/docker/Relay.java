package swarmwright.docker;

import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import swarmwright.platform.Background;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Request;

/**
 * A private unix socket whose connections are carried on over ssh or TLS. docker-java's transport
 * has no ssh, and cannot check a certificate against another name or leave it unchecked.
 */
final class Relay implements DockerHttpClient {
  /** Carries one connection until either side ends it, and throws a Failure if it broke. */
  interface Carrier {
    void carry(InputStream requests, OutputStream replies);
  }

  private final Path socket;
  private final ServerSocketChannel listener;
  private final DockerHttpClient local;
  private final AtomicReference<@Nullable Failure> breakage = new AtomicReference<>();

  Relay(Carrier carrier, Function<Path, DockerHttpClient> transport) throws IOException {
    // Only this user may enter a temporary directory.
    socket = Files.createTempDirectory("swarmwright").resolve("docker.sock");
    listener =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(socket));
    local = transport.apply(socket);
    Background.start(
        () -> {
          while (listener.isOpen()) {
            SocketChannel caller = listener.accept();
            Background.start(() -> serve(caller, carrier));
          }
        });
  }

  private void serve(SocketChannel caller, Carrier carrier) throws IOException {
    try (ByteChannel duplex = new Duplex(caller)) {
      try {
        carrier.carry(Channels.newInputStream(duplex), Channels.newOutputStream(duplex));
      } catch (Failure e) {
        // Record the failure before closing, because the close wakes the caller.
        breakage.set(e);
      }
    }
  }

  @Override
  public Response execute(Request request) {
    breakage.set(null);
    try {
      return local.execute(request);
    } catch (RuntimeException e) {
      throw Objects.<RuntimeException>requireNonNullElse(breakage.get(), e);
    }
  }

  @Override
  public void close() throws IOException {
    try (listener;
        local) {
      Files.delete(socket);
      Files.delete(Objects.requireNonNull(socket.getParent()));
    }
  }

  /**
   * Hides the channel's type: Java 17's streams over a SocketChannel cannot read and write at once.
   */
  private record Duplex(SocketChannel channel) implements ByteChannel {
    @Override
    public int read(ByteBuffer buffer) throws IOException {
      return channel.read(buffer);
    }

    @Override
    public int write(ByteBuffer buffer) throws IOException {
      return channel.write(buffer);
    }

    @Override
    public boolean isOpen() {
      return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}

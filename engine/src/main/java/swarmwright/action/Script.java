package swarmwright.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import swarmwright.docker.Docker;
import swarmwright.docker.Program;
import swarmwright.plan.Detour;

/** The shell scripts of a detour. They run in containers, with the node's own bash and iptables. */
enum Script {
  RELAY("relay"),
  STEER("steer");

  static final String IMAGE = "swarmwright-detour:1";

  /** The older iptables talks to the kernel through a raw socket. */
  private static final List<String> CAPABILITIES = List.of("CAP_NET_ADMIN", "CAP_NET_RAW");

  private final String file;

  Script(String file) {
    this.file = file;
  }

  /** Loads the image on that daemon if need be. */
  Program on(Docker docker, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of("/bin/bash", "-c", text(), file));
    command.addAll(arguments);
    return new Program(
        docker.images().loadHollow(IMAGE, Detour.LABELS), command, Detour.LABELS, CAPABILITIES);
  }

  private String text() {
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(file + ".sh"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

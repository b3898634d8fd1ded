package swarmwright.safety;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.Docker;
import swarmwright.docker.Program;
import swarmwright.services.Detour;

/** The engine's shell scripts. In a container, they use the node's own bash and iptables. */
public enum Script {
  RELAY("relay"),
  STEER("steer"),
  SURVEY("survey");

  static final String SURVEY_NAME = "swarmwright-survey";

  public static final String IMAGE = "swarmwright-detour:1";

  /** The older iptables talks to the kernel through a raw socket. */
  private static final List<String> CAPABILITIES = List.of("CAP_NET_ADMIN", "CAP_NET_RAW");

  private final String file;

  Script(String file) {
    this.file = file;
  }

  /** Loads the image on that daemon if need be. */
  public Program on(Docker docker, List<String> arguments) {
    Map<String, String> labels = this == SURVEY ? Map.of(Container.OWN_LABEL, file) : Detour.LABELS;
    return new Program(
        docker.images().loadHollow(image(), labels), command(arguments), labels, CAPABILITIES);
  }

  /** A survey may run during a detour, so each has its own image. */
  String image() {
    return this == SURVEY ? SURVEY_NAME + ":1" : IMAGE;
  }

  List<String> command(List<String> arguments) {
    return Stream.concat(Stream.of("/bin/bash", "-c", text(), file), arguments.stream()).toList();
  }

  private String text() {
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(file + ".sh"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.fake.FakeEngine.ROLE;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A restart command that does not work is refused where that shows, and otherwise undone. */
class RestartCommandTest extends OnAFakeSwarm {
  private static final String MODULE = "swarm_gwbridge";

  @TempDir private Path folder;

  private String program(String name, String script) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return "'" + file + "'";
  }

  private static String moveWith(String command) {
    return args(subnetKey(NEW_BRIDGE), managerKey(1), "restart_command: [" + command + "]");
  }

  @Test
  void sudoAndSystemdAreAskedFirst() throws IOException {
    String restart = program("systemctl", "echo inactive; exit 3") + ", 'restart', 'dockre'";
    String denied = program("sudo", "echo a password is required; exit 1") + ", " + restart;
    assertRefused(2, MODULE, moveWith(denied), "restart_command_unusable", "password is required");
    String allowed = program("sudo", "true") + ", '-n', " + restart;
    assertRefused(2, MODULE, moveWith(allowed), "restart_command_unusable", "dockre", "inactive");
  }

  @ParameterizedTest
  @CsvSource({"false, exited with 1", "true, restarted nothing"})
  void oneThatLeavesTheDaemonRunningIsUndone(String command, String cause) {
    cli.service("web", 3, port(8080));
    cli.container(2, "tool", "bridge");
    remember();
    JsonNode state = truth.state();
    Map<String, String> subnets = truth.subnets();
    String bridge = "gwbridge: {restart_containers: true%s}";
    String goal = "renumber: {reserved_subnets: ['172.16.0.0/12'], pool: ['100.80.0.0/16']}";

    engine
        .run(1, ROLE, args(bridge.formatted(", restart_command: ['" + command + "']"), goal))
        .failed("rolled_back", cause, "back in service", "do not answer on n2");

    assertThat(truth.state()).isEqualTo(state);
    assertThat(truth.subnets()).isEqualTo(subnets);
    assertThat(swarm.node(2).storedConfig()).isEmpty();
    assertThat(truth.journals()).isEmpty();
    engine.run(1, ROLE, args(bridge.formatted(""), goal)).changed();
    assertIntact();
  }
}

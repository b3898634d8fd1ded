package swarmwright.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Exec;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;

/**
 * Starts that a renumbering must cure or name, and settings that a swarm hides, on real daemons.
 */
@Tag("matrix")
class DriftIT {
  @RegisterExtension static final Lab lab = new Lab(2, 0);

  @Test
  void aNodeThatCouldNotMakeItsBridgeIsCuredAndAnOverwrittenFileIsNamed() throws IOException {
    lab.shell(2, "ip route add 172.16.0.0/12 dev eth0; ip route add 192.168.0.0/16 dev eth0");
    lab.docker(1, "swarm init --advertise-addr 198.18.0.1");
    lab.docker(
        2,
        "swarm join --token " + lab.docker(1, "swarm join-token -q worker") + " 198.18.0.1:2377");
    lab.service("web", "--mode global -p 8080:80 --restart-delay 1s");
    Lab.eventually(
        () ->
            assertThat(lab.docker(1, "service ps --no-trunc web")).contains("Running", "Rejected"));
    String ranges = "reserved_subnets: ['10.0.0.0/16', '172.16.0.0/12']";
    lab.engine(
            1,
            "swarm_renumber",
            lab.everyNode(ranges + ", pool: ['100.80.0.0/16'], strategy: 'stop'").toString())
        .changed();
    new Truth(lab).awaitRunning(2);

    Path file = lab.dir().resolve("n2/etc/daemon.json");
    Files.writeString(file, "{\"bip\": \"172.17.0.1/16\"}");
    String request = TestJson.request("swarm_network_info", "{" + ranges + "}", lab.host(2), false);
    String jar =
        Files.copy(Path.of("target/swarmwright-engine.jar"), file.resolveSibling("engine.jar"))
            .toString();
    assertThat(
            Exec.start(lab.command("shell", "2", "java", "-jar", jar), Map.of(), request)
                .await()
                .checked())
        .contains("daemon_config_drift", "move docker0 to 172.17.0.0/16");

    String macvlan =
        "{name: 'wire', driver: 'macvlan', scope: 'swarm', driver_options: {parent: 'eth0'},"
            + " ipam_config: [{subnet: '10.77.0.0/24'}]}";
    lab.engine(1, "docker_network", macvlan).changed();
    assertThat(lab.engine(1, "docker_network", macvlan).unchanged().warnings())
        .contains("cannot be compared");
  }
}

package swarmwright.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.Truth;

/** swarm_renumber through JSON, on daemons that really read their files. */
@Tag("matrix")
class RenumberIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private static Answer renumber(String settings) {
    return lab.engine(1, "swarm_renumber", lab.everyNode(settings).toString());
  }

  private static List<String> addresses() {
    return Stream.of(1, 2)
        .flatMap(node -> lab.exec(node, "ip -4 -o address").lines())
        .map(line -> line.split(" +", -1)[3])
        .sorted()
        .toList();
  }

  @Test
  void aDaemonThatRejectsItsFileIsPutBackAndAFinishedRunIsReversed() throws IOException {
    Truth truth = new Truth(lab);
    lab.docker(1, "network create -d overlay --attachable shop");
    lab.service("web", "-p 8080:80 --network shop");
    lab.docker(
        2, "run -d --stop-timeout 0 --name guest --network shop --ip 10.0.1.77 IMAGE sleep 999");
    lab.docker(2, "create --name asleep --network shop IMAGE sleep 999");
    truth.awaitRunning(1);
    Path config = lab.dir().resolve("n2/etc/daemon.json");
    Files.writeString(config, "{ \"debug\": false }");
    List<String> before = addresses();
    String goal =
        "reserved_subnets: ['10.0.0.0/16', '172.16.0.0/12'], pool: ['100.80.0.0/16'], strategy:"
            + " 'stop'";

    // A flag that the engine cannot see from here keeps the daemon from starting with a bip.
    Path flags = lab.dir().resolve("n2/etc/args");
    Files.writeString(flags, "--bip 172.17.0.1/16");
    Answer failed = renumber(goal).failed("rolled_back", "old daemon.json back");
    assertThat(Files.readString(config)).isEqualTo("{ \"debug\": false }");
    assertThat(addresses()).isEqualTo(before);
    truth.awaitRunning(1);

    Files.delete(flags);
    renumber(goal).changed();
    assertThat(addresses()).noneMatch(address -> address.startsWith("172."));
    assertThat(lab.docker(2, "exec guest ip -4 address"))
        .containsPattern("100\\.80\\.\\d+\\.77/24");

    renumber("apply_plan: " + failed.json().path("way_back")).changed();
    assertThat(addresses()).isEqualTo(before);
    assertThat(truth.ingressSubnet()).isEqualTo("10.0.0.0/24");
    assertThat(lab.docker(2, "exec guest ip -4 address")).contains("10.0.1.77/24");
    assertThat(lab.docker(1, "service ls --format {{.Name}}")).isEqualTo("web");
    lab.docker(2, "start asleep");
    truth.awaitRunning(1);
  }
}

package swarmwright.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.lab.Lab.eventually;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Lab;

/** Raft takes half a minute to miss its quorum, which is too long for every run. */
@Tag("matrix")
class BrokenManagersIT {
  @RegisterExtension static final Lab lab = new Lab(2, 2);

  @Test
  void reportsALostQuorumAndErasesNoManagersDataUnasked() throws IOException {
    String token = lab.docker(1, "swarm join-token -q manager");
    lab.run("stop", "2");
    Files.writeString(lab.dir().resolve("n2/data/swarm/certificates/swarm-node.crt"), "damaged");
    lab.run("start", "2");
    eventually(
        () ->
            assertThat(lab.get(2, "/info").at("/Swarm/LocalNodeState").asText())
                .isEqualTo("error"));
    lab.engine(2, "swarm_member", "{remote_addrs: '198.18.0.1', join_token: '" + token + "'}")
        .refused("holds_swarm_state", "force");
    assertThat(lab.dir().resolve("n2/data/swarm/raft")).isNotEmptyDirectory();

    eventually(
        () -> assertThat(lab.get(1, "/info").at("/Swarm/Error").asText()).contains("leader"));
    Findings.now(lab).has("no_quorum", "force-new-cluster");
    lab.engine(1, "swarm_member", "{state: 'left'}").refused("no_quorum", "force");
    lab.engine(1, "swarm_member", "{state: 'left', force: true}").changed();
    assertThat(lab.get(1, "/info").at("/Swarm/LocalNodeState").asText()).isEqualTo("inactive");
  }
}

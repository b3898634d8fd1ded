package swarmwright.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Lab;

class QuorumIT {
  @RegisterExtension static final Lab lab = new Lab(2, 2);

  @Test
  void refusesWithoutQuorum() {
    lab.run("kill", "2");
    Lab.eventually(() -> assertThat(lab.attempt("docker", "1", "node", "ls").status()).isNotZero());
    lab.engine(1, "swarm_ingress", "{mtu: 9, wait_timeout: 1}")
        .refused("no_quorum", "more than half", "MTU");
  }
}

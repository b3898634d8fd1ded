package swarmwright.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.protocol.Failure;

class DaemonAddressTest {
  @ParameterizedTest
  @CsvSource({
    "unix:///run/docker.sock, UNIX||0|/run/docker.sock|",
    "unix://var/run/docker.sock, UNIX||0|/var/run/docker.sock|",
    "/home/my files/d.sock, UNIX||0|/home/my files/d.sock|",
    "tcp://docker_proxy:2375/, TCP|docker_proxy|2375||",
    "TCP://Node1, TCP|Node1|0||",
    "node1:2376, TCP|node1|2376||",
    "tcp://:2375, TCP|localhost|2375||",
    "http://[fd00::1]:80/docker, TCP|fd00::1|80|/docker|",
    "https://node1, HTTPS|node1|0||",
    "ssh://node1, SSH|node1|0||",
    "ssh://ann@corp@node1:2222/run/d.sock, SSH|node1|2222|/run/d.sock|ann@corp",
  })
  void readsAddressesAsPeopleTypeThem(String typed, String expected) {
    DaemonAddress read = DaemonAddress.parse(typed);
    assertThat(
            read.scheme()
                + "|"
                + read.host()
                + "|"
                + read.port()
                + "|"
                + read.path()
                + "|"
                + read.user())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "node1",
        "unix://",
        "tcp://",
        "ssh://",
        "tcp://n:70000",
        "fd://",
        "ann@node1:22",
        "ssh://-v",
        "ssh://n/a b",
        "ssh://n/a;b"
      })
  void refusesWhatIsNotClearlyAnAddress(String typed) {
    assertThatThrownBy(() -> DaemonAddress.parse(typed))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("is not a daemon's address");
  }

  @Test
  void doesNotRepeatAPassword() {
    assertThatThrownBy(() -> DaemonAddress.parse("ssh://ann:hunter2@node1"))
        .hasMessageContaining("without a password")
        .hasMessageNotContaining("hunter2");
  }
}

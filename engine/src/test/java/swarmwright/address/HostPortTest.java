package swarmwright.address;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostPortTest {
  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 192.0.2.1:2377", "tcp://192.0.2.1:4000, 192.0.2.1:4000",
        "manager-1.example, manager-1.example:2377",
    "FD00:0::1, [fd00::1]:2377", "[fd00::1]:4000, [fd00::1]:4000", "eth0.12:2377, eth0.12:2377"
  })
  void readsAddressesAsPeopleTypeThem(String typed, String clean) {
    assertThat(HostPort.parse(typed)).map(HostPort::toString).contains(clean);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "192.0.2",
        "192.0.2.256",
        "192.0.2.1/24",
        "host:0",
        "host:70000",
        "host:port",
        "a b",
        "http://host"
      })
  void refusesWhatIsNoAddress(String typed) {
    assertThat(HostPort.parse(typed)).isEmpty();
  }
}

package swarmwright.address;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MentionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tcp://172.17.0.1:2375|172.17.0.1",
        "http://172.17.0.1/8/index.html|172.17.0.1",
        "Ask 172.17.0.1.|172.17.0.1",
        "--dns=10.0.0.2,10.0.0.3|10.0.0.2 10.0.0.3",
        "allow 172.16.0.0/255.240.0.0;|172.16.0.0/12",
        "10.0.0.0-10.0.1.255|10.0.0.0/23",
        "http://[FD00:0001::5]:80/ fd00::/8|fd00:1::5 fd00::/8",
        "1.172.17.0.1 172.17.0.1.5 172.17.0.256|''",
        "0.0.0.0:80 0.0.0.0/0 127.0.0.1 ::1 ::|''",
        "02:42:ac:11:00:02 at 12:30:45 in std::vector|''"
      })
  void findsAddressesAsPeopleWriteThemAndNothingElse(String text, String addresses) {
    assertThat(String.join(" ", Mention.in("", text, Set.of()).addresses())).isEqualTo(addresses);
  }

  @Test
  void keepsOnlyTheIdsThatItIsToldOf() {
    assertThat(
            Mention.in("", "br-0123456789ab token=ba9876543210ffff", Set.of("0123456789ab")).ids())
        .containsExactly("0123456789ab");
  }

  @Test
  void readdressesOnlyWholeAddresses() {
    assertThat(Mention.readdress("172.17.0.1:53 172.17.0.10", Map.of("172.17.0.1", "10.1.0.1")))
        .isEqualTo("10.1.0.1:53 172.17.0.10");
  }
}

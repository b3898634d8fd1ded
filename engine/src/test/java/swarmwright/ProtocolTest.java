package swarmwright;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.Answer;

/** Requests as they arrive on standard input. */
class ProtocolTest {
  private final FakeEngine engine = new FakeEngine(new FakeSwarm(2, 1));

  private static String ingress(String args) {
    return "{\"module\": \"swarm_ingress\", \"args\": {" + args.replace('\'', '"') + "}}";
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        Arguments.of(" \n", "malformed_request", "empty"),
        Arguments.of("{\"module\": ", "malformed_request", "line 1 column 12"),
        Arguments.of("module: swarm_ingress", "malformed_request", "not valid JSON"),
        Arguments.of("[]", "malformed_request", "one JSON object"),
        Arguments.of(ingress("") + ingress(""), "malformed_request", "not valid JSON"),
        Arguments.of(ingress("'mtu': 1400, 'mtu': 1500"), "malformed_request", "twice"),
        Arguments.of(
            ingress("'name': '" + "x".repeat(65 << 20) + "'"), "request_too_large", "64 MiB"),
        Arguments.of(ingress("'labels': " + "[".repeat(100_000)), "request_too_large", "32 levels"),
        Arguments.of("{}", "invalid_option", "\"module\" is required"),
        Arguments.of(
            "{\"module\": \"swarm_ingres\"}", "unknown_module", "Did you mean \"swarm_ingress\"?"),
        Arguments.of(
            ingress("'subent': '10.1.0.0/24'"), "invalid_option", "Did you mean \"subnet\"?"),
        Arguments.of(
            ingress("'strategy': 'roling'"), "invalid_option", "Did you mean \"rolling\"?"),
        Arguments.of(ingress("'mtu': '1,400'"), "invalid_option", "whole number"),
        Arguments.of(ingress("'encrypted': 'maybe'"), "invalid_option", "true or false"),
        Arguments.of(ingress("'wait_timeout': 0"), "invalid_option", "at least 1"),
        Arguments.of(ingress("'stage': 'detach'"), "invalid_option", "\"stage\" was removed"));
  }

  @ParameterizedTest(name = "{1}: {2}")
  @MethodSource("malformed")
  void aMalformedRequestGetsOneClearErrorAndStatusTwo(String request, String code, String words) {
    Answer answer = engine.serve(request.getBytes(UTF_8));
    assertThat(answer.status()).isEqualTo(2);
    assertThat(answer.json().path("code").asText()).isEqualTo(code);
    assertThat(answer.msg()).contains(words).hasSizeLessThan(500);
    assertThat(engine.requests).allMatch(line -> line.startsWith("GET"));
  }

  @Test
  void aFileSavedOnWindowsIsRead() {
    String request =
        "\uFEFF" + ingress("'docker_host': 'tcp://n1:2375'").replace(", ", ",\r\n") + "\r\n";
    engine.serve(request.getBytes(UTF_8)).unchanged();
  }

  @Test
  void valuesAsPeopleTypeThemGiveTheCleanResult() {
    JsonNode clean =
        engine
            .ingress(
                1,
                "{subnet: '10.40.0.0/22', mtu: 1400, encrypted: true, strategy: 'stop',"
                    + " reserved_subnets: ['10.8.0.0/16', 'fd00::/8']}",
                true)
            .changed()
            .json();
    JsonNode typed =
        engine
            .ingress(
                1,
                "{subnet: ' 10.40.0.0/22 ', mtu: '1400', encrypted: 'Yes', strategy: ' Stop',"
                    + " reserved_subnets: '10.8.0.0/16, FD00::/8', name: null, gateway: ''}",
                true)
            .json();
    assertThat(typed).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "subnet: '10.0.0.1/24' | invalid_subnet | Did you mean 10.0.0.0/24?",
        "subnet: '999.0.0.0/24' | invalid_subnet | is not a valid CIDR",
        "subnet: '10.40.0.0' | invalid_subnet | is not a valid CIDR",
        "subnet: 'FD00::/64' | invalid_subnet | fd00::/64 is IPv6",
        "subnet: '127.1.0.0/16' | invalid_subnet | loopback",
        "subnet: '198.18.0.0/24' | subnet_overlap | 198.18.0.2 of n2",
        "gateway: '10.0.0.255' | invalid_gateway | such as 10.0.0.1",
        "mtu: 70000 | invalid_mtu | 65535",
        "mtu: 1400, driver_options: {'com.docker.network.driver.mtu': 1300} | invalid_mtu |"
            + " different",
        "name: 'a b' | invalid_setting | cannot name",
        "name: 'docker_gwbridge' | invalid_setting | Another network"
      })
  void aBadSettingIsRefused(String args, String code, String words) {
    engine.ingress(1, "{" + args + "}", false).refused(code, words, "Nothing was changed");
  }
}

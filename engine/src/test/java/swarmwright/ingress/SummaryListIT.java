package swarmwright.ingress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.Engine;
import swarmwright.docker.BufferedResponse;
import swarmwright.docker.Connection;
import swarmwright.docker.Transports;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;
import swarmwright.platform.Time;
import swarmwright.protocol.Request;

/**
 * Docker 29 lists networks without their Containers. This takes them out of a real daemon's list.
 */
class SummaryListIT {
  @RegisterExtension static final Lab lab = new Lab(1, 1);

  private final Truth truth = new Truth(lab);

  @Test
  void tellsTheClustersIngressNetworkFromAGhost() {
    ingress("{}").unchanged();
    ingress("{subnet: '10.40.0.0/24'}").changed();
    assertThat(truth.ingressSubnet()).isEqualTo("10.40.0.0/24");
    truth.assertMeshed();

    truth.haunt(1);
    ingress("{}").refused("ghost_ingress", "n1");
  }

  private static Answer ingress(String args) {
    return Answer.of(
        new Engine(SummaryListIT::dial, Time.SYSTEM, Map.of()),
        TestJson.request("swarm_ingress", args, lab.host(1), false).getBytes(UTF_8));
  }

  private static DockerHttpClient dial(Connection connection) {
    DockerHttpClient daemon = Transports.dial(connection);
    return new DockerHttpClient() {
      @Override
      public Response execute(Request request) {
        Response response = daemon.execute(request);
        if (!request.path().endsWith("/networks")) {
          return response;
        }
        try (response) {
          JsonNode list = TestJson.parse(new String(response.getBody().readAllBytes(), UTF_8));
          list.forEach(network -> ((ObjectNode) network).remove("Containers"));
          return new BufferedResponse(
              response.getStatusCode(), Map.of(), list.toString().getBytes(UTF_8));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public void close() throws IOException {
        daemon.close();
      }
    };
  }
}

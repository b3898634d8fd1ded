package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Things are put back only for a fault of the network, and then exactly. */
class ExactUndoTest extends OnAFakeSwarm {
  private static final String OPTION = "driver_options: {extra: 'on'}";

  private boolean hasTheOption(String overlay) {
    return truth.overlay(overlay).path("Options").has("extra");
  }

  @Test
  void anUndoTakesBackADriverOptionThatTasksFailedOn() {
    cli.overlay("shop", "10.60.0.0/24");
    cli.service("api", 2, on("shop"));
    swarm
        .workload("api")
        .failWhile(
            () -> hasTheOption("shop"), "network sandbox join failed: subnet sandbox join failed");
    remember();
    engine
        .run(1, "docker_network", args("name: 'shop', strategy: 'stop'", OPTION))
        .failed("rolled_back");
    assertThat(hasTheOption("shop")).as("the option is still there").isFalse();
    assertIntact();
  }

  @Test
  void anUndoTakesBackADriverOptionOfTheIngressNetwork() {
    cli.service("web", 2, port(8080));
    swarm.workload("web").failWhile(() -> hasTheOption("ingress"), "network sandbox join failed");
    remember();
    engine.run(1, "swarm_ingress", args(OPTION, "strategy: 'stop'")).failed("rolled_back");
    assertThat(hasTheOption("ingress")).as("the option is still there").isFalse();
    assertIntact();
  }

  @ParameterizedTest
  @CsvSource({
    "vxlan-exporter, task: non-zero exit (1)",
    "exporter, No such image: vxlan-exporter:latest"
  })
  void aUsersWordsDoNotMakeAServicesFailureTheNetworks(String service, String error) {
    cli.service("web", 1, port(8080));
    cli.service(
        service, 1, port(8081), "TaskTemplate: {ContainerSpec: {Image: 'vxlan-exporter:latest'}}");
    swarm.workload(service).fail(error);
    engine
        .run(1, "swarm_ingress", args(subnetKey(NEW_INGRESS), "strategy: 'stop'"))
        .failed("incomplete", service);
    assertThat(ingressSubnet()).isEqualTo(NEW_INGRESS);
    assertThat(swarm.workload("web").starts()).hasSize(2);
  }
}

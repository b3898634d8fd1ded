package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.lab.TestJson;

class CapacityTest {
  @Test
  void aSlash24IsRefusedFor128OneTaskServicesWithoutARequestForEach() {
    FakeSwarm swarm = new FakeSwarm(3, 1);
    for (int i = 0; i < 128; i++) {
      swarm.handle(
          1,
          "POST /services/create",
          TestJson.parse(
              "{Name: 's"
                  + i
                  + "', TaskTemplate: {}, Mode: {Replicated: {Replicas: 1}}, EndpointSpec: {Ports:"
                  + " [{TargetPort: 80, PublishMode: 'ingress'}]}}"));
    }
    FakeEngine engine = new FakeEngine(swarm);
    engine
        .ingress(1, "{subnet: '10.40.0.0/24', strategy: 'stop'}", false)
        .refused("subnet_too_small", "10.40.0.0/24", "/23");
    assertThat(engine.requests).hasSizeLessThan(30);
  }
}

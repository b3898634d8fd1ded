package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeTruth;
import swarmwright.lab.Answer;

/** A fake swarm with an overlay and a service, renumbered as the role does it. */
abstract class InARollout extends OnAFakeSwarm {
  Map<String, String> old;

  void deploy(int size, int managers) {
    form(size, managers);
    cli.overlay("shop", "10.0.1.0/24");
    cli.service("web", 3, FakeCli.port(8080), FakeCli.on("shop"));
    old = truth.subnets();
    remember();
  }

  /** Each argument is a list of keys, of the goal and of the role's own variables. */
  static String job(String goal, String role) {
    return request(args(RenumberTest.RANGES, "strategy: 'stop'", goal), role);
  }

  static String request(String renumber, String role) {
    return "{ingress: {strategy: 'stop'}, renumber: " + renumber + ", role: {" + role + "}}";
  }

  Answer play(String request) {
    return engine.run(1, FakeEngine.ROLE, request);
  }

  List<Integer> moved() {
    return IntStream.rangeClosed(1, swarm.size())
        .filter(node -> FakeTruth.subnet(truth.gwbridge(node)).startsWith("100.80."))
        .boxed()
        .toList();
  }

  List<Integer> drained() {
    return IntStream.rangeClosed(1, swarm.size())
        .filter(node -> truth.availability(node).equals("drain"))
        .boxed()
        .toList();
  }

  void assertAllMoved() {
    assertThat(truth.subnets().values()).allMatch(subnet -> subnet.startsWith("100.80."));
    assertIntact();
  }
}

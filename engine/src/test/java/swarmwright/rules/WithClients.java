package swarmwright.rules;

import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import swarmwright.fake.FakeEngine;

/** Services with published ports, and a record of each port that ever went unserved. */
abstract class WithClients extends OnAFakeSwarm {
  static final String INGRESS = "swarm_ingress";
  final Set<String> unserved = new TreeSet<>();

  final List<String> ports = new ArrayList<>(List.of("tcp/8080", "tcp/8081"));

  String moveIngress(String strategy) {
    return args(subnetKey(NEW_INGRESS), "strategy: '" + strategy + "'", "nodes: " + swarm.hosts());
  }

  void deploy() {
    cli.overlay("back", "10.60.0.0/24");
    cli.service("shop", 2, port(8080), on("back"));
    cli.service("site", 2, port(8081));
    remember();
  }

  void deployWith(String name, int tasks, String... keys) {
    cli.service(
        name, tasks, Stream.concat(Stream.of(port(8082)), Stream.of(keys)).toArray(String[]::new));
    ports.add("tcp/8082");
    deploy();
  }

  /** Asks every node after each request of the engine's. */
  FakeEngine watched() {
    return new FakeEngine(swarm)
        .when(
            () -> {
              askEveryNode();
              return false;
            },
            () -> {});
  }

  void stopAtAMeshThatIsClosedOnNode2() {
    FakeEngine run = watched();
    run.before(
        "DELETE /networks/net1", 1, () -> swarm.node(2).dropForwarded(isOnDetour -> !isOnDetour));
    run.run(1, INGRESS, moveIngress("detour")).failed("unfinished", "not through the routing mesh");
  }

  private void askEveryNode() {
    for (int node = 1; node <= swarm.size(); node++) {
      for (String port : ports) {
        if (!truth.answers(node, port)) {
          unserved.add("n" + node + " " + port);
        }
      }
    }
  }
}

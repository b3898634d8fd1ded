package swarmwright.rules;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;

/** A fake swarm with random services, some on the overlay "shop", and labels on its nodes. */
final class RandomCluster {
  static final String SECRET = "hunter2";
  static final String SHOP = "10.60.0.0/24";

  final FakeSwarm swarm;
  final FakeCli cli;
  final FakeTruth truth;
  final Random random;
  final int managers;

  RandomCluster(Random random, int managers, int workers) {
    this.random = random;
    this.managers = managers;
    swarm = new FakeSwarm(managers + workers, managers);
    cli = new FakeCli(swarm);
    truth = new FakeTruth(swarm);
    cli.overlay("shop", SHOP);
    for (int node = 1; node <= swarm.size(); node++) {
      cli.label(node, "zone", "zone" + random.nextInt(3));
    }
    for (int i = random.nextInt(4); i > 0; i--) {
      cli.send(1, "POST /services/create", service(i));
    }
  }

  int anyManager() {
    return 1 + random.nextInt(managers);
  }

  int anyManagerBut(int node) {
    int manager = anyManager();
    return manager == node ? manager % managers + 1 : manager;
  }

  int anyWorker() {
    return managers + 1 + random.nextInt(swarm.size() - managers);
  }

  /** Perhaps one on the default bridge, and perhaps one on an overlay of its own. */
  void addStandaloneContainers(int node) {
    if (random.nextBoolean()) {
      cli.container(node, "tool", "bridge");
      cli.send(
          node,
          "POST /containers/create?name=parked",
          "{HostConfig: {RestartPolicy: {Name: 'always', MaximumRetryCount: 0}}}");
    }
    if (random.nextBoolean()) {
      cli.overlay("tools", "10.65.0.0/24", "Attachable: true");
      cli.container(node, "guest", "tools", "{Aliases: ['visitor']}");
    }
  }

  private String service(int index) {
    String ports =
        Stream.of(
                "TargetPort: 80, PublishedPort: 808"
                    + index
                    + ", Protocol: 'tcp', PublishMode: 'ingress'",
                "TargetPort: 80, Protocol: 'tcp', PublishMode: 'ingress'",
                "Name: 'dns', TargetPort: 53, Protocol: 'udp', PublishMode: 'ingress'",
                "TargetPort: 9, PublishedPort: 909"
                    + index
                    + ", Protocol: 'tcp', PublishMode: 'host'")
            .filter(port -> random.nextBoolean())
            .map(port -> "{" + port + "}")
            .collect(Collectors.joining(","));
    boolean global = ports.contains("host") || random.nextInt(4) == 0;
    return """
    {Name: 's%d', Labels: {team: 'a'}, Future: 9007199254740993, EndpointSpec: {Ports: [%s]}, %s
     TaskTemplate: {%s %s ContainerSpec: {Env: ['PASSWORD=%s']}}, Mode: %s}
    """
        .formatted(
            index,
            ports,
            perhaps(
                "UpdateConfig: {Parallelism: 2, Delay: 600000000000, FailureAction: 'rollback',"
                    + " MaxFailureRatio: 0.5, Order: 'stop-first'},"),
            perhaps("Placement: {Constraints: ['node.labels.x!=y']},"),
            perhaps("Networks: [{Target: 'shop', Aliases: ['alias" + index + "']}],"),
            SECRET,
            global ? "{Global: {}}" : "{Replicated: {Replicas: " + random.nextInt(4) + "}}");
  }

  private String perhaps(String text) {
    return random.nextBoolean() ? text : "";
  }
}

package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.rules.OnAFakeSwarm.NEW_BRIDGE;
import static swarmwright.rules.OnAFakeSwarm.NEW_INGRESS;
import static swarmwright.rules.OnAFakeSwarm.args;
import static swarmwright.rules.OnAFakeSwarm.managerKey;
import static swarmwright.rules.OnAFakeSwarm.poolKey;
import static swarmwright.rules.OnAFakeSwarm.subnetKey;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;

/**
 * The work in which release 0.2.0 was killed to write the files under release-0.2.0/journals. They
 * name this swarm's IDs, so neither they nor the swarm may be edited.
 */
enum ReleasedWork {
  INGRESS_STOP("DELETE /networks/"),
  INGRESS_DETOUR("DELETE /networks/"),
  OVERLAY_ROLLING("DELETE /networks/"),
  LOCAL_NETWORK("DELETE /networks/"),
  PACKED("DELETE /networks/"),
  RESTART("n2 POST /networks/create"),
  REJOIN("POST /nodes/node4/update"),
  /** The release ran the stages prepare and drain, so each journal has half of the change. */
  STAGED("POST /nodes/node2/update"),
  DAEMON_CONFIG("n2 POST /networks/create", 2),
  LOCK_ONLY("POST /nodes/node2/update");

  static final Path FOLDER = Path.of("src/test/resources/release-0.2.0");
  static final String RENUMBERING =
      "reserved_subnets: ['10.0.0.0/16', '172.16.0.0/12'], pool: ['100.80.0.0/16'], strategy:"
          + " 'stop', allow_downtime: true, restart_containers: true";

  private final String lastWrite;
  private final int nth;

  ReleasedWork(String lastWrite) {
    this(lastWrite, 1);
  }

  ReleasedWork(String lastWrite, int nth) {
    this.lastWrite = lastWrite;
    this.nth = nth;
  }

  Path file() {
    return FOLDER.resolve(
        "journals/" + name().toLowerCase(Locale.ROOT).replace('_', '-') + ".json");
  }

  /** Node 2 has a task with a volume, and standalone containers on an overlay and on a bridge. */
  static FakeSwarm furnishedSwarm() {
    FakeSwarm swarm = new FakeSwarm(3, 1);
    FakeCli cli = new FakeCli(swarm);
    cli.overlay("shop", "10.0.1.0/24", "Attachable: true", "Labels: {team: 'a'}");
    cli.availability(1, "pause");
    cli.service(
        "db",
        1,
        port(5432),
        on("shop"),
        "TaskTemplate: {Placement: {}, ContainerSpec: {Image: 'db', Mounts: [{Type: 'volume',"
            + " Source: 'data', Target: '/data'}]}}");
    cli.availability(1, "active");
    cli.service(
        "web",
        3,
        port(8080),
        on("shop"),
        "UpdateConfig: {Parallelism: 2, Delay: 600000000000, FailureAction: 'rollback',"
            + " MaxFailureRatio: 0.5, Order: 'stop-first'}");
    cli.service("front", 2, port(7000));
    cli.label(2, "zone", "b");
    cli.container(1, "guest", "shop", "{Aliases: ['visitor']}");
    cli.bridge(2, "lan", "172.20.0.0/24");
    cli.container(2, "tool", "lan", "{Aliases: ['store']}");
    swarm.settle();
    return swarm;
  }

  Trial setUp() {
    FakeSwarm swarm = furnishedSwarm();
    FakeTruth truth = new FakeTruth(swarm);
    return switch (this) {
      case INGRESS_STOP -> ingress(swarm, "stop");
      case INGRESS_DETOUR -> ingress(swarm, "detour");
      case PACKED -> {
        IntStream.range(0, 220)
            .forEach(i -> new FakeCli(swarm).service("app" + i, 0, port(9000 + i)));
        yield ingress(swarm, "stop");
      }
      case OVERLAY_ROLLING ->
          Trial.ofMove(
              swarm,
              "docker_network",
              1,
              1,
              subnet ->
                  args(
                      "name: 'shop', strategy: 'rolling'",
                      poolKey(subnet),
                      "nodes: " + swarm.hosts()),
              () -> truth.overlay("shop"),
              "10.61.0.0/24");
      case LOCAL_NETWORK ->
          Trial.ofMove(
              swarm,
              "docker_network",
              2,
              2,
              subnet -> args("name: 'lan'", poolKey(subnet)),
              () -> truth.network(2, "lan"),
              "10.70.0.0/24");
      case RESTART -> bridge(swarm, "keep_ports: true");
      case REJOIN -> bridge(swarm, "strategy: 'rejoin'");
      case STAGED -> bridge(swarm, "");
      case DAEMON_CONFIG -> renumbering(swarm);
      case LOCK_ONLY ->
          Trial.ofMembers(
              swarm,
              "swarm_member",
              2,
              args("role: 'manager'", managerKey(1)),
              () -> assertThat(swarm.node(2).isManager()).isTrue());
    };
  }

  void runUntilKilled(Trial trial) {
    new FakeEngine(trial.swarm())
        .fault(FakeEngine.Fault.KILL_AFTER, lastWrite, nth)
        .runUntilKilled(trial.node(), trial.module(), trial.args());
  }

  private static Trial ingress(FakeSwarm swarm, String strategy) {
    return Trial.ofMove(
        swarm,
        "swarm_ingress",
        1,
        1,
        subnet -> args(subnetKey(subnet), "strategy: '" + strategy + "', nodes: " + swarm.hosts()),
        () -> new FakeTruth(swarm).overlay("ingress"),
        NEW_INGRESS);
  }

  private static Trial bridge(FakeSwarm swarm, String more) {
    return Trial.ofMove(
        swarm,
        "swarm_gwbridge",
        2,
        2,
        subnet ->
            args(
                subnetKey(subnet),
                managerKey(1),
                "allow_downtime: true, restart_containers: true",
                more),
        () -> new FakeTruth(swarm).gwbridge(2),
        NEW_BRIDGE);
  }

  static Trial renumbering(FakeSwarm swarm) {
    FakeTruth truth = new FakeTruth(swarm);
    JsonNode before = truth.state();
    Object subnets = truth.subnets();
    Runnable isWhole =
        () -> {
          assertThat(truth.state()).isEqualTo(before);
          truth.assertHealthy();
        };
    return new Trial(
        swarm,
        "swarm_renumber",
        1,
        1,
        args(RENUMBERING),
        Optional.empty(),
        () -> {
          assertThat(truth.subnets().values()).allMatch(subnet -> subnet.startsWith("100.80."));
          isWhole.run();
        },
        () -> {
          assertThat(truth.subnets()).isEqualTo(subnets);
          isWhole.run();
        });
  }
}

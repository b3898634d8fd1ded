package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;
import static swarmwright.rules.OnAFakeSwarm.args;
import static swarmwright.rules.OnAFakeSwarm.managerKey;
import static swarmwright.rules.OnAFakeSwarm.poolKey;
import static swarmwright.rules.OnAFakeSwarm.subnetKey;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;

/** The kinds of work that {@link RecoveryTest} interrupts. A new constant needs only its case. */
enum Scenario {
  INGRESS_STOP,
  INGRESS_ROLLING,
  INGRESS_DETOUR,
  INGRESS_IN_HALVES,
  OVERLAY_STOP,
  OVERLAY_ROLLING,
  OVERLAY_DETOUR,
  KEEP_PORTS,
  ROLE_WITH_DETOURS,
  RESTART_A_WORKER,
  RESTART_A_MANAGER,
  REJOIN_A_WORKER,
  REJOIN_A_MANAGER,
  LOCAL_NETWORK,
  IDLE_OVERLAY,
  ROLE_WITH_RESTARTS,
  ROLE_WITH_REJOINS,
  RENUMBER,
  RENUMBER_BY_ROLE,
  MOVE_POOL,
  WORKER_JOINS_AN_OVERLAY,
  REVIVE,
  INIT,
  UNLOCK,
  JOIN,
  LEAVE,
  PROMOTE,
  DEMOTE,
  LIFT_A_HOLD,
  PRUNE,
  ROLLOUT;

  /**
   * A change of membership has no journal and mostly no undo, and a renumbering keeps the changes
   * before the one that failed. After a rejection they say why, and are run again.
   */
  boolean mayGiveUp() {
    return Set.of(
            RENUMBER,
            RENUMBER_BY_ROLE,
            MOVE_POOL,
            WORKER_JOINS_AN_OVERLAY,
            INIT,
            UNLOCK,
            JOIN,
            LEAVE,
            PROMOTE,
            DEMOTE,
            LIFT_A_HOLD,
            PRUNE,
            ROLLOUT)
        .contains(this);
  }

  /** The same seed gives the same swarm and request. */
  Trial setUp(long seed) {
    Random random = new Random(seed);
    int managers = 1 + random.nextInt(3);
    int workers = random.nextInt(3);
    return switch (this) {
      case INGRESS_STOP -> ingress(new RandomCluster(random, managers, workers), "stop");
      case INGRESS_ROLLING -> ingress(new RandomCluster(random, managers, workers), "rolling");
      case INGRESS_DETOUR -> ingress(new RandomCluster(random, managers, workers), "detour");
      case INGRESS_IN_HALVES -> {
        RandomCluster cluster = new RandomCluster(random, managers, workers);
        cluster.cli.service("lone", 2 + random.nextInt(3), FakeCli.port(7070));
        cluster.swarm.settle();
        yield ingress(cluster, "detour");
      }
      case OVERLAY_DETOUR -> overlay(new RandomCluster(random, managers, workers), "detour");
      case KEEP_PORTS -> keepPorts(new RandomCluster(random, managers, 1 + workers));
      case ROLE_WITH_DETOURS ->
          role(
              new RandomCluster(random, managers == 2 ? 3 : managers, workers),
              "restart",
              "detour");
      case OVERLAY_STOP -> overlay(new RandomCluster(random, managers, workers), "stop");
      case OVERLAY_ROLLING -> overlay(new RandomCluster(random, managers, workers), "rolling");
      case RESTART_A_WORKER ->
          bridgeOfAWorker(new RandomCluster(random, managers, 1 + workers), "restart");
      case REJOIN_A_WORKER ->
          bridgeOfAWorker(new RandomCluster(random, managers, 1 + workers), "rejoin");
      // Of two managers, neither may restart.
      case RESTART_A_MANAGER ->
          bridgeOfAManager(
              new RandomCluster(random, managers == 2 ? 3 : managers, workers), "restart");
      case REJOIN_A_MANAGER ->
          bridgeOfAManager(new RandomCluster(random, Math.max(2, managers), workers), "rejoin");
      case LOCAL_NETWORK -> localNetwork(new RandomCluster(random, managers, workers));
      case IDLE_OVERLAY -> idleOverlay(new RandomCluster(random, managers, workers));
      case ROLE_WITH_RESTARTS ->
          role(new RandomCluster(random, managers == 2 ? 3 : managers, workers), "restart", "stop");
      case ROLE_WITH_REJOINS ->
          role(new RandomCluster(random, Math.max(2, managers), workers), "rejoin", "stop");
      case RENUMBER -> Renumberings.trial(new RandomCluster(random, 1, 1), false);
      case RENUMBER_BY_ROLE -> Renumberings.trial(new RandomCluster(random, 1, 1), true);
      case MOVE_POOL ->
          Renumberings.ofThePool(new FakeSwarm(3, managers == 3 ? 3 : 1), random.nextBoolean());
      case ROLLOUT -> rollout(new FakeSwarm(4, 1));
      case WORKER_JOINS_AN_OVERLAY -> workerJoinsAnOverlay(new RandomCluster(random, managers, 1));
      case REVIVE -> revive(new RandomCluster(random, managers, 1 + workers));
      case INIT -> init(new FakeSwarm(1, 0));
      case UNLOCK -> unlock(new RandomCluster(random, 3, workers));
      case JOIN -> join(new RandomCluster(random, managers, workers));
      case LEAVE -> leave(new RandomCluster(random, managers, 1 + workers));
      case PROMOTE -> promote(new RandomCluster(random, managers, 1 + workers));
      case DEMOTE -> demote(new RandomCluster(random, Math.max(2, managers), workers));
      case LIFT_A_HOLD -> keptHold(new RandomCluster(random, managers, workers));
      case PRUNE -> prune(new RandomCluster(random, 3, 1 + workers));
    };
  }

  private static Trial ingress(RandomCluster cluster, String strategy) {
    cluster.cli.service("front", 1, port(7000));
    cluster.cli.service(
        "slow",
        1,
        port(7001),
        "TaskTemplate: {Placement: {}, ContainerSpec: {StopGracePeriod: 20000000000, Mounts:"
            + " [{Type: 'volume', Source: 'data', Target: '/data'}]}}");
    return Trial.ofMove(
        cluster.swarm,
        "swarm_ingress",
        cluster.anyManager(),
        cluster.anyManager(),
        subnet ->
            args(
                subnetKey(subnet),
                "strategy: '" + strategy + "'",
                strategy.equals("detour") ? "nodes: " + cluster.swarm.hosts() : ""),
        () -> cluster.truth.overlay("ingress"),
        OnAFakeSwarm.NEW_INGRESS);
  }

  /** The label is as a run that ended in incomplete stores it. */
  private static Trial keptHold(RandomCluster cluster) {
    String label =
        "{\"pin\":{\"service_id\":\"db\",\"service\":\"db\",\"constraints\":[\"node.id!=gone\"],\"limit\":0,\"own_limit\":0,\"homes\":1},\"ran_before\":1}";
    cluster.cli.service(
        "db",
        1,
        FakeCli.constraint("node.id!=gone"),
        "Labels: {'swarmwright.hold': '" + label + "'}");
    cluster.swarm.settle();
    Supplier<String> spec = () -> cluster.swarm.get(1, "/services/db").path("Spec").toString();
    return new Trial(
        cluster.swarm,
        "swarm_ingress",
        1,
        1,
        "{}",
        Optional.empty(),
        () -> assertThat(spec.get()).doesNotContain("gone", "swarmwright"),
        () -> assertThat(spec.get()).contains("swarmwright.hold"));
  }

  private static Trial overlay(RandomCluster cluster, String strategy) {
    cluster.cli.service("api", 1 + cluster.random.nextInt(2), on("shop"));
    return Trial.ofMove(
        cluster.swarm,
        "docker_network",
        cluster.anyManager(),
        cluster.anyManager(),
        subnet -> args("name: 'shop'", poolKey(subnet), "strategy: '" + strategy + "'"),
        () -> cluster.truth.overlay("shop"),
        "10.61.0.0/24");
  }

  private static Trial bridgeOfAWorker(RandomCluster cluster, String strategy) {
    return bridge(cluster, cluster.anyWorker(), strategy, managerKey(cluster.anyManager()));
  }

  private static Trial keepPorts(RandomCluster cluster) {
    cluster.cli.service("front", 2, port(7000));
    return bridge(
        cluster,
        cluster.anyWorker(),
        cluster.random.nextBoolean() ? "restart" : "rejoin",
        managerKey(cluster.anyManager()) + ", keep_ports: true");
  }

  private static Trial bridgeOfAManager(RandomCluster cluster, String strategy) {
    int node = cluster.anyManager();
    boolean alone =
        strategy.equals("restart") && (cluster.managers == 1 || cluster.random.nextBoolean());
    return bridge(cluster, node, strategy, alone ? "" : managerKey(cluster.anyManagerBut(node)));
  }

  private static Trial bridge(RandomCluster cluster, int node, String strategy, String manager) {
    cluster.addStandaloneContainers(node);
    return Trial.ofMove(
        cluster.swarm,
        "swarm_gwbridge",
        node,
        node,
        subnet ->
            args(
                subnetKey(subnet),
                "strategy: '" + strategy + "'",
                "restart_containers: true",
                manager),
        () -> cluster.truth.gwbridge(node),
        OnAFakeSwarm.NEW_BRIDGE);
  }

  private static Trial localNetwork(RandomCluster cluster) {
    int node = 1 + cluster.random.nextInt(cluster.swarm.size());
    cluster.cli.bridge(node, "lan", "10.70.0.0/24");
    cluster.cli.container(
        node, "db", "lan", "{Aliases: ['store'], IPAMConfig: {IPv4Address: '10.70.0.50'}}");
    cluster.cli.container(node, "tool", "lan");
    if (cluster.random.nextBoolean()) {
      cluster.cli.send(node, "POST /containers/tool/stop", "{}");
    }
    return Trial.ofMove(
        cluster.swarm,
        "docker_network",
        node,
        node,
        subnet -> args("name: 'lan'", poolKey(subnet)),
        () -> cluster.truth.network(node, "lan"),
        "10.70.0.0/23");
  }

  private static Trial idleOverlay(RandomCluster cluster) {
    int node = cluster.anyManager();
    cluster.cli.overlay("tools", "10.65.0.0/24", "Attachable: true");
    cluster.cli.container(node, "guest", "tools", "{Aliases: ['visitor']}");
    return Trial.ofMove(
        cluster.swarm,
        "docker_network",
        node,
        node,
        subnet -> args("name: 'tools'", poolKey(subnet)),
        () -> cluster.truth.overlay("tools"),
        "10.66.0.0/24");
  }

  /** The ingress network moves, and then one node's bridge. */
  private static Trial role(RandomCluster cluster, String strategy, String ofIngress) {
    int node = 1 + cluster.random.nextInt(cluster.swarm.size());
    cluster.cli.service("front", 1, port(7000));
    cluster.addStandaloneContainers(node);
    Trial bridge =
        Trial.ofMove(
            cluster.swarm,
            FakeEngine.ROLE,
            1,
            1,
            subnet ->
                args(
                    "only: " + node,
                    "gwbridge: "
                        + args(
                            subnetKey(subnet),
                            "strategy: '" + strategy + "'",
                            "restart_containers: true",
                            "keep_ports: " + ofIngress.equals("detour")),
                    "ingress: "
                        + args(
                            "strategy: '" + ofIngress + "'",
                            subnetKey(
                                subnet.equals(OnAFakeSwarm.NEW_BRIDGE)
                                    ? OnAFakeSwarm.NEW_INGRESS
                                    : OnAFakeSwarm.OLD_INGRESS))),
            () -> cluster.truth.gwbridge(node),
            OnAFakeSwarm.NEW_BRIDGE);
    return bridge.alsoWhenDone(
        () ->
            assertThat(FakeTruth.subnet(cluster.truth.overlay("ingress")))
                .isEqualTo(OnAFakeSwarm.NEW_INGRESS));
  }

  /** Every bridge moves, in batches and with hooks, and then the tasks are spread again. */
  private static Trial rollout(FakeSwarm swarm) {
    new FakeCli(swarm).service("front", 8, port(7000));
    FakeTruth truth = new FakeTruth(swarm);
    Runnable assertWhole =
        () -> {
          swarm.settle();
          truth.assertHealthy();
          assertThat(truth.runningOn("front")).hasSize(8);
          assertThat(List.of(1, 2, 3, 4))
              .allMatch(node -> truth.availability(node).equals("active"));
        };
    String request =
        args(
            "gwbridge: " + args(subnetKey(OnAFakeSwarm.NEW_BRIDGE)),
            "renumber: {rebalance: true}",
            "role: {max_unavailable: 2, before_node: '/out.yml', after_node: '/in.yml'}");
    return new Trial(
            swarm, FakeEngine.ROLE, 1, 1, request, Optional.empty(), assertWhole, assertWhole)
        .alsoWhenDone(
            () ->
                assertThat(List.of(1, 2, 3, 4))
                    .allMatch(
                        node ->
                            FakeTruth.subnet(truth.gwbridge(node))
                                .equals(OnAFakeSwarm.NEW_BRIDGE)));
  }

  /** An earlier run was killed while the node's daemon was down. */
  private static Trial revive(RandomCluster cluster) {
    Trial trial = bridgeOfAWorker(cluster, "restart");
    new FakeEngine(cluster.swarm)
        .fault(FakeEngine.Fault.KILL_AFTER, "POST /networks/create", 1)
        .runUntilKilled(trial.node(), trial.module(), trial.args());
    cluster.swarm.node(trial.node()).stop();
    return trial;
  }

  private static Trial workerJoinsAnOverlay(RandomCluster cluster) {
    int node = cluster.anyWorker();
    cluster.cli.overlay("shared", "10.65.0.0/24", "Attachable: true");
    cluster.cli.container(node, "toolbox", "bridge");
    return Trial.ofMembers(
        cluster.swarm,
        "docker_network",
        node,
        "{name: 'shared', connected: ['toolbox'], appends: true}",
        () -> {
          assertThat(cluster.truth.network(node, "shared").path("Driver").asText())
              .isEqualTo("overlay");
          assertThat(cluster.truth.endpoints(node, "shared")).contains("toolbox");
        });
  }

  private static Trial init(FakeSwarm swarm) {
    return new Trial(
        swarm,
        "swarm_member",
        1,
        1,
        "{state: 'initialized'}",
        Optional.empty(),
        () -> assertThat(swarm.node(1).isManager()).isTrue(),
        () -> assertThat(swarm.node(1).nodeId()).isEmpty());
  }

  private static Trial unlock(RandomCluster cluster) {
    cluster.swarm.autolock();
    cluster.swarm.node(3).restart();
    return new Trial(
        cluster.swarm,
        "swarm_member",
        3,
        3,
        args("state: 'initialized'", "unlock_key: '" + FakeSwarm.UNLOCK_KEY + "'"),
        Optional.empty(),
        cluster.truth::assertHealthy,
        () ->
            assertThat(cluster.swarm.get(3, "/info").at("/Swarm/LocalNodeState").asText())
                .isEqualTo("locked"));
  }

  private static Trial join(RandomCluster cluster) {
    cluster.swarm.addDaemon();
    return toRole(
        cluster, cluster.swarm.size(), cluster.random.nextBoolean() ? "worker" : "manager");
  }

  private static Trial promote(RandomCluster cluster) {
    return toRole(cluster, cluster.anyWorker(), "manager");
  }

  private static Trial demote(RandomCluster cluster) {
    return toRole(cluster, cluster.anyManager(), "worker");
  }

  private static Trial toRole(RandomCluster cluster, int node, String role) {
    return Trial.ofMembers(
        cluster.swarm,
        "swarm_member",
        node,
        args("role: '" + role + "'", managerKey(cluster.anyManagerBut(node))),
        () -> {
          assertThat(cluster.truth.members()).hasSize(cluster.swarm.size()).doesNotHaveDuplicates();
          assertThat(cluster.truth.availability(node)).isEqualTo("active");
          assertThat(cluster.swarm.node(node).isManager()).isEqualTo(role.equals("manager"));
        });
  }

  private static Trial leave(RandomCluster cluster) {
    int node =
        cluster.managers > 1 && cluster.random.nextBoolean()
            ? cluster.anyManager()
            : cluster.anyWorker();
    return Trial.ofMembers(
        cluster.swarm,
        "swarm_member",
        node,
        args("state: 'left'", managerKey(cluster.anyManagerBut(node))),
        () -> {
          assertThat(cluster.swarm.node(node).nodeId()).isEmpty();
          assertThat(cluster.truth.members())
              .hasSize(cluster.swarm.size() - 1)
              .doesNotContain("n" + node);
        });
  }

  /** A worker and the third manager are dead, and the first has a dead endpoint. */
  private static Trial prune(RandomCluster cluster) {
    int worker = cluster.anyWorker();
    cluster.swarm.node(worker).stop();
    cluster.swarm.node(3).stop();
    cluster.swarm.node(1).leakEndpoint("docker_gwbridge", "leftover");
    cluster.swarm.pass(Duration.ofSeconds(30));
    return Trial.ofMembers(
        cluster.swarm,
        "swarm_prune",
        1,
        "{min_age: 0}",
        () -> {
          assertThat(cluster.truth.members())
              .hasSize(cluster.swarm.size() - 2)
              .doesNotContain("n3", "n" + worker);
          assertThat(cluster.truth.endpoints(1, "docker_gwbridge")).doesNotContain("leftover");
        });
  }
}

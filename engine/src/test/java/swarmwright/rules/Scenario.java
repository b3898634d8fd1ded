package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.on;
import static swarmwright.rules.OnAFakeSwarm.args;
import static swarmwright.rules.OnAFakeSwarm.managerKey;
import static swarmwright.rules.OnAFakeSwarm.poolKey;
import static swarmwright.rules.OnAFakeSwarm.subnetKey;

import java.time.Duration;
import java.util.Random;
import java.util.Set;

/** The kinds of work that {@link RecoveryTest} interrupts. A new constant needs only its case. */
enum Scenario {
  INGRESS_STOP,
  INGRESS_ROLLING,
  OVERLAY_STOP,
  OVERLAY_ROLLING,
  RESTART_A_WORKER,
  RESTART_A_MANAGER,
  REJOIN_A_WORKER,
  REJOIN_A_MANAGER,
  LOCAL_NETWORK,
  JOIN,
  LEAVE,
  PROMOTE,
  DEMOTE,
  PRUNE;

  /** Those that may give up at a passing error, and leave the rest to the next run. */
  private static final Set<Scenario> MAY_GIVE_UP = Set.of(JOIN, LEAVE, PROMOTE, DEMOTE, PRUNE);

  boolean mayGiveUp() {
    return MAY_GIVE_UP.contains(this);
  }

  /** The same seed gives the same swarm and request. */
  Trial setUp(long seed) {
    Random random = new Random(seed);
    int managers = 1 + random.nextInt(3);
    int workers = random.nextInt(3);
    return switch (this) {
      case INGRESS_STOP -> ingress(new RandomCluster(random, managers, workers), "stop");
      case INGRESS_ROLLING -> ingress(new RandomCluster(random, managers, workers), "rolling");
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
      case JOIN -> join(new RandomCluster(random, managers, workers));
      case LEAVE -> leave(new RandomCluster(random, managers, 1 + workers));
      case PROMOTE -> promote(new RandomCluster(random, managers, 1 + workers));
      case DEMOTE -> demote(new RandomCluster(random, Math.max(2, managers), workers));
      case PRUNE -> prune(new RandomCluster(random, 3, 1 + workers));
    };
  }

  private static Trial ingress(RandomCluster cluster, String strategy) {
    return Trial.ofMove(
        cluster.swarm,
        "swarm_ingress",
        cluster.anyManager(),
        cluster.anyManager(),
        subnet -> args(subnetKey(subnet), "strategy: '" + strategy + "'"),
        () -> cluster.truth.overlay("ingress"),
        OnAFakeSwarm.NEW_INGRESS);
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

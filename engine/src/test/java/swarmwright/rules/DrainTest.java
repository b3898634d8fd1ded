package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeCli.constraint;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.fake.FakeEngine.Fault;

/** A node is drained, for a rebuild or for good, only if that costs no task and no data. */
class DrainTest extends OnAFakeSwarm {
  private static final String BRIDGE = "swarm_gwbridge";
  private static final String MEMBER = "swarm_member";
  private static final String REBUILD =
      args(subnetKey(NEW_BRIDGE), managerKey(1), "allow_downtime: true");
  private static final String LEAVE = args("state: 'left'", managerKey(1));
  private static final String GLOBAL = "Mode: {Global: {}}";
  private static final String ONCE = "TaskTemplate: {RestartPolicy: {Condition: 'none'}}";
  private static final String VOLUME =
      mounting("{Type: 'volume', Source: 'data', Target: '/data'}");

  private static String mounting(String mount) {
    return "TaskTemplate: {Placement: {}, ContainerSpec: {Image: 'db', Mounts: [" + mount + "]}}";
  }

  private static String with(String request, String key) {
    return request.replaceFirst("}$", ", " + key + "}");
  }

  /** With no constraint that would keep it there. */
  private void startOnN2(String name, String part) {
    cli.availability(1, "pause");
    cli.availability(3, "pause");
    cli.service(name, 1, part);
    cli.availability(1, "active");
    cli.availability(3, "active");
    assertThat(truth.runningOn(name)).containsExactly(2);
  }

  @Test
  void aWorkerThatLeavesByItselfDoesNotAbandonAVolume() {
    startOnN2("db", VOLUME);
    cli.service("agent", 0, GLOBAL, VOLUME);
    assertRefused(2, MEMBER, "{state: 'left'}", "local_data", "service db is");
    engine.run(3, MEMBER, "{state: 'left'}").changed();
    engine.run(2, MEMBER, "{state: 'left', force: true}").changed();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPausedNodeWouldNotGetItsOwnTasksBack(boolean isGlobal) {
    cli.service("bound", 1, isGlobal ? GLOBAL : constraint("node.hostname==n2"));
    cli.availability(2, "pause");
    assertRefused(2, BRIDGE, REBUILD, "nowhere_to_run", "paused", "bound");
  }

  @Test
  void aResumedRebuildHoldsADatabaseThatHasArrivedSinceTheKill() {
    engine.fault(Fault.KILL_AFTER, "POST /configs/create", 1).runUntilKilled(2, BRIDGE, REBUILD);
    swarm.pass(Duration.ofSeconds(30));
    startOnN2("db", VOLUME);
    remember();
    engine.run(2, BRIDGE, REBUILD).changed();
    assertThat(swarm.workload("db").starts()).containsExactly(2, 2);
    assertIntact();
  }

  @Test
  void aTaskThatIsNotRestartedIsNotEndedByLeaving() {
    startOnN2("once", ONCE);
    assertRefused(2, MEMBER, LEAVE, "nowhere_to_run", "once");
    engine.run(2, MEMBER, with(LEAVE, "force: true")).changed();
  }

  @Test
  void norByARebuildIfItsServiceIsGlobal() {
    cli.service("once", 0, GLOBAL, ONCE);
    assertRefused(2, BRIDGE, REBUILD, "nowhere_to_run", "once");
  }

  @Test
  void aTaskThatHasUsedUpItsAttemptsWouldNotComeBack() {
    cli.service(
        "frail",
        1,
        constraint("node.hostname==n2"),
        "TaskTemplate: {RestartPolicy: {Condition: 'any', MaxAttempts: 1}}");
    engine.run(2, BRIDGE, REBUILD).changed();
    assertRefused(
        2, BRIDGE, with(REBUILD, "force: true"), "nowhere_to_run", "frail", "max_attempts");
  }

  @Test
  void aGlobalJobIsNotCutShort() {
    swarm.workload("backup").hang();
    cli.service("backup", 0, "Mode: {GlobalJob: {}}", constraint("node.hostname==n2"));
    assertRefused(2, BRIDGE, REBUILD, "job_attached", "backup");
  }

  @Test
  void holdingAServiceWithItsDataNeitherDisturbsItsUpdateNorSilentlyCostsItsRollback() {
    cli.service("db", 2, VOLUME, "UpdateConfig: {Parallelism: 1, Delay: 60000000000}");
    cli.editService(
        "db", spec -> spec.withObject("/TaskTemplate/ContainerSpec").put("Image", "db:2"));
    swarm.pass(Duration.ofSeconds(10));
    assertRefused(truth.runningOn("db").get(1), BRIDGE, REBUILD, "update_in_progress", "db");
    swarm.pass(Duration.ofMinutes(2));
    assertThat(engine.check(truth.runningOn("db").get(1), BRIDGE, REBUILD).warnings())
        .contains("rollback", "service db");
  }

  @Test
  void aWaitThatCannotOutlastAGracePeriodIsRefused() {
    startOnN2("slow", "TaskTemplate: {ContainerSpec: {StopGracePeriod: 60000000000}}");
    assertRefused(2, BRIDGE, with(REBUILD, "wait_timeout: 25"), "slow_to_stop", "slow");
    assertRefused(2, MEMBER, with(LEAVE, "wait_timeout: 25"), "slow_to_stop", "slow");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{Type: 'bind', Source: '/srv/db', Target: '/data'}",
        "{Type: 'volume', Target: '/data'}",
        "{Type: 'volume', Source: 'data', Target: '/data', VolumeOptions: {DriverConfig: {Name:"
            + " 'zfs'}}}"
      })
  void dataThatIsNotInANamedVolumeKeepsItsNodeFromADrainAndFromLeaving(String mount) {
    startOnN2("db", mounting(mount));
    assertRefused(
        2,
        BRIDGE,
        args(subnetKey(NEW_BRIDGE), managerKey(1)),
        mount.contains("Source") ? "nowhere_to_run" : "local_data",
        "service db ");
    assertRefused(2, MEMBER, LEAVE, "local_data", "ervice db ");
  }
}

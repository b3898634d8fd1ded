package swarmwright.safety;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;

/**
 * No task is parted from its data or its image, on real daemons. Each service starts on n2, the
 * busier node.
 */
class DataIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private static int moves;

  @BeforeAll
  static void makeImagesAndBallast() {
    for (int node = 1; node <= 2; node++) {
      lab.shell(
          node,
          "mkdir -p /srv/db; docker create --name seed IMAGE true; docker commit --change 'VOLUME"
              + " /www' seed store; docker rm seed");
    }
    lab.service("ballast", "--replicas 2 --constraint node.hostname==n2");
  }

  @AfterEach
  void removeTheService() {
    lab.docker(1, "service rm db");
    Lab.eventually(
        () ->
            assertThat(lab.docker(1, "ps -aq -f name=db") + lab.docker(2, "ps -aq -f name=db"))
                .isEmpty());
  }

  private void deploy(String image, String flags) {
    lab.docker(1, "node update --availability pause n1");
    lab.docker(
        1,
        "service create -d --no-resolve-image --stop-grace-period 0s --name db -p 5432:80 "
            + flags
            + " "
            + image
            + " httpd -f -h /www");
    Lab.eventually(
        () ->
            assertThat(lab.docker(1, "service ps db --format {{.CurrentState}}"))
                .startsWith("Running"));
    lab.docker(1, "node update --availability active n1");
  }

  private static String inTask(String script) {
    return lab.shell(2, "docker exec $(docker ps -q -f name=db) sh -c '" + script + "'");
  }

  private static String nextIngress(String more) {
    return "{strategy: 'stop', subnet: '10.40." + ++moves + ".0/24'" + more + "}";
  }

  private static Answer move(String more) {
    return lab.engine(1, "swarm_ingress", nextIngress(", nodes: " + lab.hosts() + more));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",readonly"})
  void aTaskWithABindMountComesBackOnItsOwnNode(String mode) {
    lab.shell(2, "echo rows >/srv/db/table");
    deploy("IMAGE", "--mount type=bind,src=/srv/db,dst=/data" + mode);
    Answer answer = lab.engine(1, "swarm_ingress", nextIngress("")).changed();
    assertThat(inTask("cat /data/table")).isEqualTo("rows");
    assertThat(answer.verdicts()).containsExactly("carried move:db");
    assertThat(lab.docker(1, "service inspect db")).doesNotContain("node.id");
  }

  @Test
  void aVolumeOfTheImageIsAnObstacleOnlyOnceItHoldsData() {
    lab.shell(
        2,
        "docker create --name seed IMAGE true; docker commit --change 'VOLUME /data' seed bare;"
            + " docker rm seed");
    deploy("bare", "");
    move("").changed();
    inTask("echo rows >/data/table");
    Answer refusal =
        move("").refused("local_data", "service db", "/data", "accept: [\"volume:db/data\"]");
    assertThat(inTask("cat /data/table")).isEqualTo("rows");
    lab.engine(1, "swarm_ingress", nextIngress("")).refused("at_risk", "unseen:n2");
    assertThat(move(", " + refusal.acceptKey()).changed().verdicts())
        .contains("accepted volume:db/data");
  }

  @Test
  void whatTheImagePutInItsVolumeIsNoDataAndADrainWouldLoseTheRest() {
    deploy("store", "--mode global --constraint node.hostname==n2");
    String rebuild =
        "{subnet: '10.45.0.0/24', allow_downtime: true, restart_command: ['true'], manager_host: '"
            + lab.host(1)
            + "', state_dir: '"
            + lab.dir()
            + "/state'}";
    lab.check(2, "swarm_gwbridge", rebuild).changed();
    inTask("echo rows >>/www/index.html");
    lab.check(2, "swarm_gwbridge", rebuild).refused("local_data", "/www");
  }

  @Test
  void aVolumeThatTheSpecLeavesWithoutANameIsRefusedUnseen() {
    deploy("IMAGE", "--mount type=volume,dst=/data");
    inTask("echo rows >/data/table");
    lab.engine(1, "swarm_ingress", nextIngress("")).refused("local_data", "/data");
    assertThat(inTask("cat /data/table")).isEqualTo("rows");
  }

  @Test
  void aTaskComesBackOnTheImageThatWasBuiltOnItsNodeAndAMovedTagIsRefused() {
    String build =
        "docker run --name seed IMAGE sh -c 'echo %s >/release'; docker commit seed shop; docker rm"
            + " seed";
    lab.shell(1, build.formatted("other"));
    lab.shell(2, build.formatted("first"));
    deploy("shop", "");
    Answer answer = move("").changed();
    assertThat(inTask("cat /release")).isEqualTo("first");
    assertThat(answer.verdicts()).containsExactly("carried move:db");

    lab.shell(2, build.formatted("second"));
    move("").refused("at_risk", "image:db", "n2");
    assertThat(inTask("cat /release")).isEqualTo("first");
  }

  @Test
  void aNodeWithABindMountIsNeitherDrainedNorLetGoWithoutLeave() {
    deploy("IMAGE", "--mount type=bind,src=/srv/db,dst=/data");
    String manager = "manager_host: '" + lab.host(1) + "'";
    lab.check(2, "swarm_member", "{state: 'left', " + manager + "}")
        .refused("local_data", "/srv/db");
    Answer drain =
        lab.check(
            2,
            "swarm_gwbridge",
            "{subnet: '10.45.0.0/24', restart_command: ['true'], " + manager + "}");
    assertThat(drain.refused("nowhere_to_run").verdicts()).contains("refused downtime:db");
  }
}

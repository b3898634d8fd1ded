package swarmwright.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;
import swarmwright.lab.TestJson;
import swarmwright.lab.Truth;

/** What Docker owns comes through a renumbering as it was, on real daemons. */
@Tag("matrix")
class CarriedIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  private static final String RUN = "docker run -d --stop-timeout 0 ";

  private static Answer renumber(String settings) {
    return lab.engine(1, "swarm_renumber", lab.everyNode(settings).toString());
  }

  private static String shown(String container, String format) {
    return lab.docker(2, "inspect -f {{" + format + "}} " + container);
  }

  private static String gateway(String network) {
    return lab.get(2, "/networks/" + network).at("/IPAM/Config/0/Gateway").asText();
  }

  @Test
  void containersAndTheDaemonsOwnSettingsAreCarried() throws IOException {
    Path file = lab.dir().resolve("n2/etc/daemon.json");
    String settings =
        "{\"experimental\": true, \"metrics-addr\": \"172.18.0.1:9323\", \"dns\": [\"172.17.0.1\","
            + " \"192.0.2.53\"], \"host-gateway-ip\": \"172.17.0.1\"}";
    Files.writeString(file, settings);
    lab.run("restart", "2");
    lab.shell(
        1,
        "docker network create -d overlay --attachable zulu; docker network create -d overlay"
            + " --attachable alpha");
    Lab.eventually(
        () ->
            lab.shell(
                2,
                "docker rm -f both; "
                    + RUN
                    + "--name both --network zulu IMAGE sleep 999; docker network connect alpha"
                    + " both"));
    lab.shell(
        2,
        String.join(
            "; ",
            "docker network create --subnet 192.168.77.0/24 stays",
            RUN + "--name fixed --restart always --network stays --ip 192.168.77.2 IMAGE sleep 999",
            RUN + "--name younger --restart always --network stays IMAGE sleep 999",
            RUN + "--name parked --restart always IMAGE sleep 999; docker stop parked",
            RUN + "--name retired --restart on-failure:3 IMAGE sleep 999; docker stop retired",
            RUN + "--name agent --network host IMAGE sleep 999",
            "iptables -I INPUT -i eth0 -s 172.16.0.0/12 -j ACCEPT"));
    String parkedAt = shown("parked", ".State.StartedAt");

    Answer answer = renumber(DependenciesIT.GOAL).changed();

    assertThat(lab.docker(2, "ps --format {{.Names}}").lines())
        .containsExactlyInAnyOrder("both", "fixed", "younger", "agent");
    assertThat(shown("parked", ".State.StartedAt")).isEqualTo(parkedAt);
    assertThat(shown("parked retired fixed", ".HostConfig.RestartPolicy").lines())
        .containsExactly("{always 0}", "{on-failure 3}", "{always 0}");
    JsonNode now = TestJson.parse(Files.readString(file));
    assertThat(now.path("dns").toString())
        .isEqualTo("[\"" + gateway("bridge") + "\",\"192.0.2.53\"]");
    assertThat(now.path("host-gateway-ip").asText()).isEqualTo(gateway("bridge"));
    assertThat(
            lab.exec(
                2, "curl -sS --max-time 10 http://" + gateway("docker_gwbridge") + ":9323/metrics"))
        .contains("engine_daemon");
    // Docker itself fails such a start now and then, when it takes the networks in the other order.
    Lab.eventually(() -> lab.docker(2, "restart both"));
    assertThat(
            lab.docker(2, "exec both ip -4 -o address")
                .lines()
                .filter(line -> line.contains(" 100.80.")))
        .hasSize(3);
    assertThat(answer.verdicts())
        .contains(
            "carried address:daemon.json/metrics-addr",
            "carried state:parked",
            "carried state:agent");

    renumber("apply_plan: " + answer.json().path("way_back")).changed();
    assertThat(TestJson.parse(Files.readString(file)).path("metrics-addr").asText())
        .isEqualTo("172.18.0.1:9323");
    lab.shell(2, "docker rm -f both fixed younger parked retired agent");
  }

  @Test
  void aContainerThatListensOnItsOwnAddressAnswersAfterwards() {
    lab.shell(
        2,
        "docker network create lan; "
            + RUN
            + "--name own --network lan IMAGE sh -c 'httpd -f -h /www -p $(hostname -i):80'; "
            + RUN
            + "--name any --network lan IMAGE httpd -f -h /www");
    Lab.eventually(() -> lab.docker(2, "exec any wget -qO- http://own/"));
    String startedAt = shown("any", ".State.StartedAt");
    Answer answer =
        lab.engine(
                2,
                "docker_network",
                "{name: 'lan', ipam_config: [{subnet: '10.77.0.0/24'}], state_dir: '"
                    + lab.dir()
                    + "/state'}")
            .changed();
    assertThat(lab.docker(2, "exec any wget -qO- http://own/")).isEqualTo("ok");
    assertThat(answer.verdicts()).containsExactly("carried restart:own");
    assertThat(shown("any", ".State.StartedAt")).isEqualTo(startedAt);
    lab.shell(2, "docker rm -f own any; docker network rm lan");
  }

  /** The first start gets as far as moving docker0, whose old address the old file needs. */
  @Test
  void aDaemonThatFailsAfterMovingDocker0GetsItsOldAddressBack() throws IOException {
    lab.up();
    Path file = lab.dir().resolve("n2/etc/daemon.json");
    Files.writeString(file, "{\"experimental\": true, \"metrics-addr\": \"172.17.0.1:9323\"}");
    lab.run("restart", "2");
    lab.shell(
        2,
        "setsid -f python3 -c 'import socket,time; s=socket.socket(); s.setsockopt(0,15,1);"
            + " s.bind((\"100.80.32.1\",9323)); s.listen(); time.sleep(300)' </dev/null >/dev/null"
            + " 2>&1");
    renumber(DependenciesIT.GOAL).failed("rolled_back", "old daemon.json back");
    assertThat(lab.exec(2, "curl -sS --max-time 10 http://172.17.0.1:9323/metrics"))
        .contains("engine_daemon");
    assertThat(lab.exec(2, "ip -4 -o address")).doesNotContain("100.80.");
    lab.up();
  }

  @Test
  void aNodeWhoseWayToTheManagerIsAContainerComesBackWithoutARestartPolicy() {
    lab.up();
    lab.run("furnish", "2", "vpn");
    lab.docker(2, "update --restart no vpn");
    renumber(DependenciesIT.GOAL).changed();
    new Truth(lab).assertMeshed();
    lab.up();
  }
}

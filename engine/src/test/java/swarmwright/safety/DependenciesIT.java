package swarmwright.safety;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import swarmwright.lab.Answer;
import swarmwright.lab.Lab;

/** What else on a real server depends on Docker's addresses is refused, and nothing is touched. */
class DependenciesIT {
  @RegisterExtension static final Lab lab = new Lab(2, 1);

  static final String GOAL =
      "reserved_subnets: ['10.0.0.0/16', '172.16.0.0/12'], pool: ['100.80.0.0/16'], strategy:"
          + " 'stop'";
  private static final String RUN = "docker run -d --stop-timeout 0 --name it ";
  private static final String SERVICE =
      "docker service create -d --no-resolve-image --replicas 0 --name it ";
  private static final String DAEMON = "setsid -f %s </dev/null >/dev/null 2>&1";

  /** {@code make} and {@code undo} are scripts for n1. */
  record Case(String name, String make, String undo, String code, String quoted) {
    static Case ofRule(String name, String rule, String quoted) {
      return new Case(name, "iptables -I " + rule, "iptables -D " + rule, "at_risk", quoted);
    }

    static Case ofContainer(String name, String make, String quoted) {
      return new Case(
          name,
          "docker network create lan; " + make,
          "docker rm -f it; docker network rm lan",
          "at_risk",
          quoted);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Case> cases() {
    return Stream.of(
        Case.ofRule(
            "a rule that hides the containers",
            "DOCKER-USER -d 172.16.0.0/12 -m conntrack --ctstate NEW -m comment --comment hunter2"
                + " -j DROP",
            "-A DOCKER-USER -d 172.16.0.0/12 -m conntrack --ctstate NEW -j DROP"),
        Case.ofRule(
            "Tailscale's rule for the new range",
            "INPUT -s 100.64.0.0/10 ! -i tailscale0 -j DROP",
            "-s 100.64.0.0/10 ! -i tailscale0"),
        Case.ofRule(
            "a rule in Docker's own chain",
            "DOCKER -i eth0 ! -s 192.0.2.1 -j DROP",
            "Move the rule to DOCKER-USER"),
        Case.ofRule(
            "a rule above Docker's in FORWARD",
            "FORWARD -i eth0 -p tcp --dport 80 -j REJECT",
            "Move the rule to DOCKER-USER"),
        new Case(
            "a rule for a bridge's device",
            "iptables -I DOCKER-USER -i br-$(docker network create lan | cut -c-12) -j DROP",
            "iptables -D DOCKER-USER 1; docker network rm lan",
            "at_risk",
            "names network lan by its ID"),
        new Case(
            "a routing rule",
            "ip rule add from 172.18.0.0/16 lookup 51",
            "ip rule del from 172.18.0.0/16 lookup 51",
            "at_risk",
            "ip rule"),
        new Case(
            "the server's own bridge",
            "ip link add lan0 up type bridge; ip address add 172.25.0.5/24 dev lan0; docker network"
                + " create -o com.docker.network.bridge.name=lan0 --subnet 172.25.0.0/24 --gateway"
                + " 172.25.0.5 lan",
            "docker network rm lan; ip link del lan0 || true",
            "at_risk",
            "bridge lan0 is the server's own"),
        new Case(
            "a program on docker0's address",
            DAEMON.formatted("sh -c 'echo $$ >/run/it; exec busybox httpd -f -p 172.17.0.1:8125'"),
            "kill $(cat /run/it)",
            "at_risk",
            "172.17.0.1, port 8125/tcp"),
        new Case(
            "a connection into the pool",
            "ip address add 100.80.32.9/32 dev lo; "
                + DAEMON.formatted(
                    "sh -c 'echo $$ >/run/it; exec python3 -c \"import socket,time;"
                        + " s=socket.create_server((\\\"100.80.32.9\\\",9));"
                        + " c=socket.create_connection(s.getsockname());"
                        + " open(\\\"/run/up\\\",\\\"w\\\"); time.sleep(99)\"'")
                + "; timeout 20 sh -c 'until rm /run/up; do sleep 0.1; done'",
            "kill $(cat /run/it); ip address del 100.80.32.9/32 dev lo",
            "at_risk",
            "connection with 100.80.32.9"),
        new Case(
            "a service's variable",
            SERVICE + "-e DB=postgres://app:hunter2@172.17.0.1/shop IMAGE",
            "docker service rm it",
            "at_risk",
            "variable DB of service it names 172.17.0.1"),
        new Case(
            "a service's extra host",
            SERVICE + "--host db:172.18.0.1 IMAGE",
            "docker service rm it",
            "at_risk",
            "extra host of service it"),
        new Case(
            "a service's config",
            "echo 'set_real_ip_from 10.0.0.0/24; # hunter2' | docker config create site -; "
                + SERVICE
                + "--config site IMAGE",
            "docker service rm it; docker config rm site",
            "at_risk",
            "config site of service it names 10.0.0.0/24"),
        Case.ofContainer(
            "a port on docker0's address",
            RUN + "-p 172.17.0.1:5432:80 IMAGE sleep 999",
            "could never start again"),
        Case.ofContainer(
            "a network's ID",
            RUN + "--network $(docker network inspect -f {{.Id}} lan) IMAGE sleep 999",
            "the ID of network lan"),
        Case.ofContainer(
            "a port that Docker picked", RUN + "-p 80 IMAGE sleep 999", "ports:container/it"),
        Case.ofContainer(
            "a route through a container",
            RUN
                + "--network lan IMAGE sleep 999; ip route add 10.99.0.0/24 via $(docker exec it"
                + " hostname -i)",
            "route to 10.99.0.0/24"),
        Case.ofContainer(
            "a paused container", RUN + "IMAGE sleep 999; docker pause it", "is paused"),
        new Case(
            "a container that is slow to stop",
            RUN + "--stop-timeout 200 IMAGE sleep 999",
            "docker rm -f it",
            "slow_to_stop",
            "200 s"));
  }

  private static Answer check() {
    return lab.check(1, "swarm_renumber", lab.everyNode(GOAL).toString());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void isRefusedByName(Case given) {
    lab.shell(1, given.make());
    try {
      assertThat(check().refused(given.code(), given.quoted()).json().toString())
          .doesNotContain("hunter2");
    } finally {
      lab.shell(1, given.undo());
    }
  }

  @Test
  void aChosenMacAddressIsKeptOrRefused() {
    lab.shell(
        1,
        "docker network create lan; "
            + RUN
            + "--network lan --mac-address 02:11:22:33:44:55 IMAGE sleep 999");
    try {
      Answer answer =
          lab.engine(
              1,
              "docker_network",
              "{name: 'lan', ipam_config: [{subnet: '10.77.0.0/24'}], state_dir: '"
                  + lab.dir()
                  + "/state'}");
      assertThat(lab.docker(1, "exec it ip link")).contains("02:11:22:33:44:55");
      assertThat(answer.verdicts())
          .isEqualTo(answer.status() == 0 ? List.of() : List.of("refused mac:it"));
    } finally {
      lab.shell(1, "docker rm -f it; docker network rm lan");
    }
  }

  @Test
  void theFirewallOfARemoteNodeIsReadInAContainerThatLeavesNothing() {
    String rule = " DOCKER-USER -d 172.16.0.0/12 -j DROP";
    String held = "docker ps -aq; docker images -aq";
    String before = lab.shell(2, held);
    lab.shell(2, "iptables -I" + rule);
    try {
      assertThat(check().changed().warnings()).contains("firewall and the sockets of node n2");
      lab.engine(1, "swarm_renumber", lab.everyNode(GOAL).toString())
          .refused("at_risk", "On node n2", rule.strip());
      assertThat(lab.shell(2, held)).isEqualTo(before);
    } finally {
      lab.shell(2, "iptables -D" + rule);
    }
  }
}

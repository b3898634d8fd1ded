package swarmwright.rules;

import static swarmwright.fake.FakeCli.on;
import static swarmwright.fake.FakeCli.port;

import java.io.IOException;
import java.nio.file.Files;
import swarmwright.fake.FakeCli;
import swarmwright.fake.FakeDaemon;

/** What can happen to the swarm of {@link RenumberPropertiesTest} after a plan was saved. */
enum Difference {
  OVERLAY_MOVED(cli -> remake(cli, "10.0.7.0/24")),
  OVERLAY_NARROWED(cli -> remake(cli, "10.0.2.0/25", Difference.OWN)),
  OVERLAY_WITH_AN_OPTION(
      cli -> remake(cli, Difference.SPARE, Difference.OWN, "Options: {a: 'b', tuning: 'on'}")),
  OVERLAY_WITH_ANOTHER_VALUE(
      cli -> remake(cli, Difference.SPARE, Difference.OWN, "Options: {a: 'c'}")),
  OVERLAY_WITHOUT_ITS_OPTION(cli -> remake(cli, Difference.SPARE, Difference.OWN, "Options: {}")),
  OVERLAY_ENCRYPTED(
      cli -> remake(cli, Difference.SPARE, Difference.OWN, "Options: {a: 'b', encrypted: ''}")),
  OVERLAY_INTERNAL(cli -> remake(cli, Difference.SPARE, Difference.OWN, "Internal: true")),
  OVERLAY_ATTACHABLE(cli -> remake(cli, Difference.SPARE, Difference.OWN, "Attachable: true")),
  OVERLAY_WITHOUT_ITS_LABEL(cli -> remake(cli, Difference.SPARE, Difference.OWN, "Labels: {}")),
  OVERLAY_WITH_A_GATEWAY(
      cli -> repool(cli, "Config: [{Subnet: '10.0.2.0/24', Gateway: '10.0.2.9'}]")),
  OVERLAY_WITH_A_RANGE(
      cli -> repool(cli, "Config: [{Subnet: '10.0.2.0/24', IPRange: '10.0.2.128/25'}]")),
  OVERLAY_WITH_TWO_POOLS(
      cli -> repool(cli, "Config: [{Subnet: '10.0.2.0/24'}, {Subnet: '10.70.0.0/24'}]")),
  OVERLAY_WITH_IPAM_OPTIONS(
      cli -> repool(cli, "Options: {a: 'b'}, Config: [{Subnet: '10.0.2.0/24'}]")),
  OVERLAY_GONE(cli -> cli.send(1, "DELETE /networks/spare", "{}")),
  OVERLAY_IN_A_RESERVED_RANGE(cli -> cli.overlay("late", "10.0.9.0/24")),
  OVERLAY_IN_THE_WAY(cli -> cli.overlay("squatter", "100.80.0.0/16")),
  BRIDGE_IN_A_RESERVED_RANGE(cli -> cli.bridge(1, "attic", "172.29.0.0/24")),
  BRIDGE_GONE(cli -> cli.send(3, "DELETE /networks/idle", "{}")),
  BRIDGE_WITH_AN_OPTION(
      cli -> {
        cli.send(3, "DELETE /networks/idle", "{}");
        cli.bridge(3, "idle", "172.21.0.0/24", "Options: {tuning: 'on'}");
      }),
  SERVICE_ON_AN_OVERLAY(cli -> cli.service("joiner", 1, on("stack"))),
  SERVICE_WITH_A_PORT(cli -> cli.service("shopfront", 1, port(7100))),
  SERVICE_ON_NO_NETWORK(cli -> cli.service("loner", 1)),
  CONTAINER_ON_A_BRIDGE(cli -> cli.container(2, "newcomer", "lan")),
  CONTAINER_ON_AN_OVERLAY(cli -> cli.container(3, "visitor", "stack")),
  CONTAINER_OF_A_KNOWN_NAME(cli -> cli.container(3, "tool", "bridge")),
  CONTAINER_THAT_IS_STOPPED(
      cli -> {
        cli.container(2, "sleeper", "lan");
        cli.send(2, "POST /containers/sleeper/stop", "{}");
      }),
  NODE_PROMOTED(cli -> cli.role(3, "manager")),
  NODE_RENAMED(cli -> cli.swarm().node(3).rename("other")),
  NODE_JOINED(Difference::join),
  DAEMON_WITH_AN_ADDRESS(cli -> configure(cli, "{\"bip\": \"192.168.77.1/24\"}")),
  DAEMON_WITH_AN_MTU(cli -> configure(cli, "{\"mtu\": 1300}")),
  DAEMON_THAT_NAMES_ITS_BRIDGE(cli -> configure(cli, "{\"dns\": [\"172.17.0.1\"]}")),

  TASKS_MOVED(
      false,
      cli -> {
        cli.availability(3, "drain");
        cli.swarm().settle();
        cli.availability(3, "active");
      }),
  SERVICE_SCALED(
      false,
      cli ->
          cli.editService("front", spec -> spec.withObject("/Mode/Replicated").put("Replicas", 3))),
  SERVICE_REMOVED(false, cli -> cli.send(1, "DELETE /services/front", "{}")),
  NODE_LABELLED(false, cli -> cli.label(2, "rack", "7")),
  OVERLAY_ELSEWHERE(false, cli -> cli.overlay("far", "10.90.0.0/24")),
  OVERLAY_MADE_AGAIN(false, cli -> remake(cli, Difference.SPARE, Difference.OWN)),
  DAEMON_WITH_ANOTHER_KEY(false, cli -> configure(cli, "{\"debug\": true}"));

  /** The subnet and the settings of the overlay "spare". */
  static final String SPARE = "10.0.2.0/24";

  static final String OWN = "Options: {a: 'b'}, Labels: {team: 'x'}";

  interface Event {
    void happen(FakeCli cli) throws IOException;
  }

  /** Whether the plan would now do what nobody has reviewed, or miss its goal. */
  final boolean matters;

  @SuppressWarnings("ImmutableEnumChecker")
  final Event event;

  Difference(Event event) {
    this(true, event);
  }

  Difference(boolean matters, Event event) {
    this.matters = matters;
    this.event = event;
  }

  private static void remake(FakeCli cli, String subnet, String... settings) {
    cli.send(1, "DELETE /networks/spare", "{}");
    cli.overlay("spare", subnet, settings);
  }

  private static void repool(FakeCli cli, String ipam) {
    remake(cli, SPARE, OWN, "IPAM: {" + ipam + "}");
  }

  private static void configure(FakeCli cli, String text) throws IOException {
    Files.writeString(cli.swarm().node(2).daemonConfig(), text);
  }

  private static void join(FakeCli cli) {
    FakeDaemon leader = cli.swarm().node(1);
    cli.swarm().addDaemon();
    cli.send(
        cli.swarm().size(),
        "POST /swarm/join",
        "{RemoteAddrs: ['%s:2377'], JoinToken: '%s'}"
            .formatted(leader.address(), cli.swarm().joinToken("worker")));
  }
}

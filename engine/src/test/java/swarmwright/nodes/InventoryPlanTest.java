package swarmwright.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import swarmwright.docker.Role;
import swarmwright.docker.SwarmState;
import swarmwright.json.Word;
import swarmwright.nodes.MemberComparison.Node;
import swarmwright.nodes.SwarmLayout.Duty;

/** Hosts are written as "name:standing". The inventory lists m1 and m2 as its managers. */
class InventoryPlanTest {
  private static final List<String> MANAGERS = List.of("m1", "m2");

  @ParameterizedTest
  @CsvSource({
    "w1:inactive m2:inactive m1:inactive, m1",
    "m1:inactive m2:manager, m2",
    "m1:inactive m2:locked, m2",
    "m1:locked m2:manager, m2",
    "m1:away m2:manager, m2",
    "m1:inactive m2:inactive w1:away, m1"
  })
  void theSeedIsAManagerOrElseALockedOneOrElseTheFirstListed(String hosts, String seed) {
    assertThat(layout(hosts).seed()).isEqualTo(seed);
    assertThat(who(layout(hosts), false, Duty::founds)).containsExactly(seed);
  }

  @ParameterizedTest
  @CsvSource({
    "m1:inactive m2:away, m2 was not reached.",
    "m2:inactive, m1 is not in this play",
    "m1:inactive m2:pending, m2 is in state pending.",
    "m1:inactive m2:worker, m2 is in state active.",
    "m1:inactive m2:inactive w1:manager, w1 is in state active.",
    "w1:inactive, m1 is not in this play"
  })
  void noSwarmIsMadeWhileAnotherHostMayHoldOne(String hosts, String why) {
    assertThatThrownBy(() -> layout(hosts).duties(false)).hasMessageContaining(why);
  }

  @Test
  void networksAreSetUpOnlyWhereNothingCanUseThemYet() {
    SwarmLayout fresh = layout("m1:inactive m2:inactive w1:inactive");
    assertThat(who(fresh, false, Duty::createsBridge)).containsExactly("m1", "m2", "w1");
    assertThat(who(fresh, false, Duty::setsUpIngress)).containsExactly("m1");

    SwarmLayout grown = layout("m1:manager m2:locked w1:worker w2:inactive");
    assertThat(who(grown, false, Duty::createsBridge)).containsExactly("w2");
    assertThat(who(grown, false, Duty::setsUpIngress)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, auto", "false, ''"})
  void withNoSettingsOnlyRangesTakeTheNetworksFromDocker(boolean hasRanges, String subnet) {
    InventoryHost bare =
        new InventoryHost(
            "m1", "", SwarmState.INACTIVE, Role.WORKER, false, false, true, hasRanges);
    Duty duty =
        new SwarmLayout(List.of("m1"), List.of("m1"), List.of(bare)).duties(false).get("m1");
    assertThat(duty.subnet()).isEqualTo(subnet);
    assertThat(List.of(duty.createsBridge(), duty.setsUpIngress(), !duty.requiresMesh()))
        .containsOnly(hasRanges);
  }

  @Test
  void allButTheSeedJoinAndNoJoinDemotes() {
    SwarmLayout layout = layout("m1:manager m2:inactive w1:manager");
    assertThat(who(layout, false, Duty::invites)).containsExactly("m1");
    assertThat(who(layout, false, Duty::joins)).containsExactly("m2", "w1");
    assertThat(who(layout, false, duty -> duty.joins() && duty.promotes().isPresent()))
        .containsExactly("m2");
    assertThat(who(layout, false, Duty::compares)).containsExactly("m1");
  }

  @Test
  void aForecastDoesNotWorkOnASwarmThatIsYetToBeMade() {
    Predicate<Duty> works = duty -> duty.joins() || duty.invites() || duty.setsUpIngress();
    assertThat(who(layout("m1:inactive m2:inactive"), true, works)).isEmpty();
    assertThat(who(layout("m1:manager m2:inactive"), true, works)).containsExactly("m1", "m2");
    assertThat(who(layout("m1:manager m2:inactive"), true, Duty::compares)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "w1:manager m1:manager m2:worker, false, m1+m2 m1-w1 w1? m2?",
    "w1:manager m1:worker, false, w1+m1 m1-w1 w1? m1?",
    "w1:manager w2:manager, false, w1-w2 w1-w1 w1? w2?",
    "w1:manager m1:manager m2:worker, true, m1+m2",
    "w1:manager m1:manager, true, m1-w1",
    "m1:manager m2:inactive w1:worker, false, ''",
    "m1:worker w1:worker, false, ''"
  })
  void rolesAreChangedByAManagerThatStaysAndPromotionsGoFirst(
      String hosts, boolean isForecast, String expected) {
    Map<String, RoleChanges.Duty> duties = RoleChanges.plan(layout(hosts), isForecast);
    Stream.Builder<String> steps = Stream.builder();
    duties.forEach((host, duty) -> duty.promotes().forEach(id -> steps.add(host + "+" + id)));
    duties.forEach((host, duty) -> duty.demotes().forEach(id -> steps.add(host + "-" + id)));
    duties.keySet().stream()
        .filter(host -> duties.get(host).waits())
        .forEach(host -> steps.add(host + "?"));
    assertThat(String.join(" ", steps.build().toList())).isEqualTo(expected);
    assertThat(duties.isEmpty()).isEqualTo(expected.isEmpty());
  }

  @Test
  void theComparisonNamesEachHostThatIsNoReadyMemberInItsRole() {
    Map<String, String> ids = Map.of("m1", "a", "m2", "b", "w1", "c", "w2", "gone");
    List<Node> nodes =
        List.of(
            new Node("a", "manager", "ready"),
            new Node("b", "worker", "ready"),
            new Node("c", "worker", "down"));
    SwarmLayout all = layout("m1:away m2:away w1:away w2:away w3:away w4:away");
    assertThatThrownBy(new MemberComparison(all, ids, Map.of("w3", "No way."), nodes)::requireAll)
        .hasMessage(
            "Missing from the swarm. m2: The managers list it as a worker that is ready. w1: The"
                + " managers list it as a worker that is down. w2: The managers have no node gone."
                + " w3: No way. w4: It was not reached, or failed before its join. Run this again"
                + " once that is fixed.");
    assertThatCode(new MemberComparison(layout("m1:away"), ids, Map.of(), nodes)::requireAll)
        .doesNotThrowAnyException();
  }

  private static List<String> who(SwarmLayout layout, boolean isForecast, Predicate<Duty> does) {
    Map<String, Duty> duties = layout.duties(isForecast);
    return duties.keySet().stream().filter(host -> does.test(duties.get(host))).toList();
  }

  private static SwarmLayout layout(String hosts) {
    List<String[]> all = Stream.of(hosts.split(" ")).map(host -> host.split(":")).toList();
    return new SwarmLayout(
        all.stream().map(host -> host[0]).toList(),
        MANAGERS,
        all.stream()
            .filter(host -> !host[1].equals("away"))
            .map(host -> host(host[0], host[1]))
            .toList());
  }

  private static InventoryHost host(String name, String standing) {
    boolean isMember = standing.equals("manager") || standing.equals("worker");
    return new InventoryHost(
        name,
        isMember ? name : "",
        Word.of(standing, SwarmState.ACTIVE),
        standing.equals("manager") ? Role.MANAGER : Role.WORKER,
        true,
        true,
        true,
        false);
  }
}

package swarmwright.modules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import swarmwright.modules.RoleSettings.File;

class RoleSettingsTest {
  private static final String TIME = "2026-01-01T12:00:00Z";

  @Test
  void aDetourKeepsABridgesPortsUnlessTheBridgeSaysOtherwise() {
    RoleSettings detour = RoleSettings.of(Map.of("strategy", " Detour"));
    assertThat(detour.bridge(Map.of())).containsEntry("keep_ports", true);
    assertThat(detour.bridge(Map.of("keep_ports", false))).containsEntry("keep_ports", false);
    assertThat(RoleSettings.of(Map.of("strategy", "stop")).bridge(Map.of()))
        .containsEntry("keep_ports", false);
  }

  @Test
  void pathsAreMeasuredForAnMtuOnlyIfTheyMayBeProbed() {
    assertThat(RoleSettings.of(Map.of("mtu", "auto")).bridge(Map.of()))
        .containsEntry("swarm_mtu", "auto");
    assertThat(RoleSettings.of(Map.of("mtu", "auto", "check_paths", "no")).bridge(Map.of()))
        .doesNotContainKey("swarm_mtu");
  }

  @Test
  void aSavedPlanHasAPageAndTakesThePlaceOfTheWayBack() {
    RoleSettings role =
        RoleSettings.of(Map.of("save_plan", "p.json", "way_back", "b.json", "forecast", true));
    assertThat(role.onlyPlans()).isTrue();
    assertThat(role.toSave(TIME, true))
        .contains(new File("saved_plan", "p.json", Optional.of("p.html")));
  }

  @Test
  void aWayBackIsSavedOnlyForARunThatHasOneAndIsNoForecast() {
    RoleSettings role = RoleSettings.of(Map.of("save_plan", "", "way_back", "b-{time}.json"));
    assertThat(role.toSave(TIME, true))
        .contains(new File("way_back", "b-2026-01-01T120000Z.json", Optional.empty()));
    assertThat(role.toSave(TIME, false)).isEmpty();
    assertThat(RoleSettings.of(Map.of("way_back", "b", "forecast", true)).toSave(TIME, true))
        .isEmpty();
    assertThat(RoleSettings.of(Map.of("way_back", "")).toSave(TIME, true)).isEmpty();
  }

  @Test
  void aRenumberingNeedsSomethingToDo() {
    assertThatThrownBy(needing(Map.of("pool", "10.9.0.0/16", "mtu", ""))::requireGoal)
        .hasMessageStartingWith("Set swarm_network_reserved_subnets with swarm_network_pool");
    for (Map<String, ?> goal :
        List.of(
            Map.of("pool", "10.9.0.0/16", "reserved_subnets", "10.0.0.0/16"),
            Map.of("mtu", 1400),
            Map.of("overlays", List.of(Map.of("name", "shop"))),
            Map.of("apply_plan", "plan.json"))) {
      assertThatCode(needing(goal)::requireGoal).doesNotThrowAnyException();
    }
  }

  private static RoleSettings needing(Map<String, ?> goal) {
    Map<String, Object> variables = new HashMap<>(goal);
    variables.put("needs_goal", true);
    return RoleSettings.of(variables);
  }
}

package swarmwright.modules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import swarmwright.docker.Docker;
import swarmwright.docker.Role;
import swarmwright.docker.SwarmState;
import swarmwright.json.Word;
import swarmwright.nodes.InventoryHost;
import swarmwright.nodes.MemberComparison;
import swarmwright.nodes.PoolGuards;
import swarmwright.nodes.RoleChanges;
import swarmwright.nodes.SwarmLayout;
import swarmwright.pipeline.Pipeline;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.run.Session;

/** The module {@code swarm_cluster_plan}: answers the questions of the role swarm_cluster. */
public final class SwarmClusterPlan implements Operation {
  private enum Question {
    ROLES,
    DUTIES,
    INVITATION,
    COMPARISON
  }

  private static final Option<String> NAME = Option.text("name").required();
  private static final Option<String> ID = Option.text("id");
  private static final Option<String> STATE = Option.text("state").required();
  private static final Option<Boolean> MANAGER = Option.flag("manager").required();
  private static final Option<List<String>> GWBRIDGE =
      Option.textList("gwbridge").orElse(List.of());
  private static final Option<Map<String, Object>> INGRESS =
      Option.document("ingress").orElse(Map.of());
  private static final Option<List<Args>> HOSTS =
      Option.groups(
              "hosts",
              List.of(
                  NAME, ID, STATE, MANAGER, GWBRIDGE, INGRESS, Pipeline.RESERVED, Pipeline.POOL))
          .orElse(List.of());
  private static final Option<Question> ASK = Option.choice("ask", Question.class).required();
  private static final Option<List<String>> PLAY = Option.textList("play").orElse(List.of());
  private static final Option<List<String>> MANAGERS =
      Option.textList("managers").orElse(List.of());
  private static final Option<Boolean> FORECAST = Option.flag("forecast").orElse(false);
  private static final Option<Map<String, String>> FOUNDERS =
      Option.textMap("founders").orElse(Map.of());
  private static final Option<Map<String, String>> JOINERS =
      Option.textMap("joiners").orElse(Map.of());
  private static final Option<Map<String, String>> ERRORS =
      Option.textMap("errors").orElse(Map.of());
  private static final Option<List<Map<String, Object>>> MEMBERS =
      Option.documents("members").orElse(List.of());

  @Override
  public String name() {
    return "swarm_cluster_plan";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(ASK, PLAY, MANAGERS, HOSTS, FORECAST, FOUNDERS, JOINERS, ERRORS, MEMBERS);
  }

  @Override
  public void perform(Session session) {
    Args args = session.args();
    Result result = session.result();
    SwarmLayout layout =
        new SwarmLayout(
            args.get(PLAY),
            args.get(MANAGERS),
            args.get(HOSTS).stream().map(SwarmClusterPlan::host).toList());
    switch (args.get(ASK)) {
      case ROLES -> {
        Map<String, RoleChanges.Duty> duties = RoleChanges.plan(layout, args.get(FORECAST));
        result.put("duties", duties);
        // In check mode the roles do not change, so the checks that follow would fail.
        result.put("goes_on", duties.isEmpty() || !args.get(FORECAST));
      }
      case DUTIES -> {
        result.put("seed", layout.seed());
        result.put("duties", layout.duties(args.get(FORECAST)));
      }
      case INVITATION -> {
        Docker docker = session.observer().daemons().node();
        docker.swarm().movedPool().ifPresent(moved -> PoolGuards.checkLayout(layout, moved));
        result.put("remote_addrs", List.copyOf(docker.info().managers().values()));
        result.put(
            "tokens",
            Map.of(
                "worker", docker.swarm().workerToken(), "manager", docker.swarm().managerToken()));
      }
      case COMPARISON -> {
        Map<String, String> nodeIds = new HashMap<>(args.get(JOINERS));
        nodeIds.putAll(args.get(FOUNDERS));
        List<MemberComparison.Node> nodes =
            args.documents(MEMBERS, MemberComparison.Node.class, "a node of swarm_network_info");
        new MemberComparison(layout, nodeIds, args.get(ERRORS), nodes).requireAll();
        result.put("msg", "All " + layout.play().size() + " hosts are Ready members.");
      }
    }
  }

  private static InventoryHost host(Args host) {
    return new InventoryHost(
        host.get(NAME),
        host.find(ID).orElse(""),
        Word.of(host.get(STATE), SwarmState.INACTIVE),
        host.get(MANAGER) ? Role.MANAGER : Role.WORKER,
        !host.get(GWBRIDGE).isEmpty(),
        !host.get(INGRESS).isEmpty(),
        !String.valueOf(host.get(INGRESS).get("state")).strip().equalsIgnoreCase("absent"),
        !host.get(Pipeline.RESERVED).isEmpty() && !host.get(Pipeline.POOL).isEmpty());
  }
}

package swarmwright.modules;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import swarmwright.audit.AuditRun;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Result;
import swarmwright.run.Session;

/** The module {@code swarm_audit_plan}: the decisions of the role swarm_audit. It reads nothing. */
public final class SwarmAuditPlan implements Operation {
  private static final Option<List<String>> HOSTS = Option.textList("hosts").required();
  private static final Option<Map<String, String>> IS_MANAGER =
      Option.textMap("is_manager").required();
  private static final Option<Map<String, String>> ERRORS =
      Option.textMap("errors").orElse(Map.of());
  private static final Option<AuditRun.Threshold> FAIL_ON =
      Option.choice("fail_on", AuditRun.Threshold.class).required();
  private static final Option<Duration> SETTLE_TIME = Option.seconds("settle_time", 0).orElse(0);
  private static final Option<List<Map<String, Object>>> FINDINGS =
      Option.documents("findings").orElse(List.of());
  private static final Option<List<String>> IGNORE = Option.textList("ignore").orElse(List.of());
  private static final Option<List<String>> EARLIER = Option.textList("earlier");

  @Override
  public String name() {
    return "swarm_audit_plan";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(HOSTS, IS_MANAGER, ERRORS, FAIL_ON, SETTLE_TIME, FINDINGS, IGNORE, EARLIER);
  }

  @Override
  public void perform(Session session) {
    Args args = session.args();
    Result result = session.result();
    Map<String, Boolean> isManager = new HashMap<>();
    args.get(IS_MANAGER).forEach((host, is) -> isManager.put(host, Boolean.parseBoolean(is)));
    AuditRun run = new AuditRun(args.get(HOSTS), isManager, args.get(ERRORS));
    result.put("judge", run.judge().orElse(""));
    result.put("witnesses", run.witnesses());

    List<Map<String, Object>> seen = args.get(FINDINGS);
    List<Map<String, Object>> findings =
        AuditRun.marked(run.findings(seen, args.find(EARLIER)), args.get(IGNORE));
    result.put("findings", findings);
    result.put("failures", args.get(FAIL_ON).failures(findings));
    result.put("doubtful", args.get(SETTLE_TIME).isZero() ? List.of() : AuditRun.doubtful(seen));
  }
}

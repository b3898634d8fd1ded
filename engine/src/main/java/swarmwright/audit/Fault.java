package swarmwright.audit;

import swarmwright.json.Word;
import swarmwright.protocol.Code;

/** The kinds of finding. */
enum Fault implements Code {
  NODE_UNREACHABLE(Severity.ERROR, Course.LASTING),
  NO_QUORUM(Severity.ERROR, Course.MAY_PASS),
  MISSING_NODE(Severity.ERROR, Course.MAY_PASS),
  PATH_BLOCKED(Severity.ERROR, Course.LASTING),
  PATH_MTU(Severity.ERROR, Course.LASTING),
  SERVICE_UNREACHABLE(Severity.ERROR, Course.LASTING),
  NODE_DOWN(Severity.WARNING, Course.LASTING),
  DOWN_TWIN(Severity.WARNING, Course.LASTING),
  DEAD_VOTER(Severity.ERROR, Course.LASTING),
  NODE_WITHOUT_MESH(Severity.ERROR, Course.MAY_PASS),
  BROKEN_GWBRIDGE(Severity.ERROR, Course.MAY_PASS),
  GHOST_NETWORK(Severity.ERROR, Course.MAY_PASS),
  UNALLOCATED_NETWORK(Severity.ERROR, Course.MAY_PASS),
  SUBNET_OVERLAP(Severity.ERROR, Course.LASTING),
  POOL_OVERLAP(Severity.WARNING, Course.LASTING),
  SWARM_POOL_DRIFT(Severity.WARNING, Course.LASTING),
  DAEMON_CONFIG_DRIFT(Severity.WARNING, Course.LASTING),
  HIDDEN_NETWORK(Severity.ERROR, Course.LASTING),
  SUBNET_FULL(Severity.ERROR, Course.LASTING),
  SUBNET_NEARLY_FULL(Severity.WARNING, Course.LASTING),
  TASKS_WITHOUT_ADDRESS(Severity.ERROR, Course.MAY_PASS),
  DUPLICATE_ADDRESS(Severity.ERROR, Course.MAY_PASS),
  MTU_ABOVE_LINK(Severity.WARNING, Course.LASTING),
  DEAD_BACKEND(Severity.ERROR, Course.MAY_PASS),
  STALE_ENDPOINT(Severity.WARNING, Course.MAY_PASS),
  AT_RISK(Severity.WARNING, Course.LASTING),
  HOLD_LEFT(Severity.WARNING, Course.MAY_PASS),
  DETOUR_LEFT(Severity.WARNING, Course.LASTING),
  UNFINISHED_JOURNAL(Severity.ERROR, Course.LASTING);

  enum Severity implements Word {
    ERROR,
    WARNING
  }

  /** Whether a healthy swarm can show the fault for a moment while it changes. */
  enum Course {
    LASTING,
    MAY_PASS
  }

  private final Severity severity;
  private final Course course;

  Fault(Severity severity, Course course) {
    this.severity = severity;
    this.course = course;
  }

  Severity severity() {
    return severity;
  }

  boolean mayPass() {
    return course == Course.MAY_PASS;
  }
}

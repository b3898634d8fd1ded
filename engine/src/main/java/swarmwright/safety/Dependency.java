package swarmwright.safety;

import static swarmwright.protocol.ErrorCode.AT_RISK;

import java.util.Optional;
import swarmwright.protocol.Code;

/**
 * Something that depends on what a plan takes away.
 *
 * @param id the same from run to run, and for the same dependency on different nodes
 * @param node the hostname of the node where it was found; empty for a service
 * @param what the dependency, as a sentence that begins in lower case
 * @param wayOn what the operator can do, besides accepting it
 */
record Dependency(
    String id, Kind kind, Code code, Optional<String> node, String what, String wayOn) {
  /** What the plan can do about it. */
  enum Kind {
    CARRIED,
    /** It is refused unless its ID is accepted. */
    RISK,
    /** Another option has accepted it. */
    ALLOWED,
    /** The run itself would fail on it, so accepting it could not help. */
    BLOCKING
  }

  /** An ID may be pasted into YAML, a shell or a list with commas. */
  static String id(String kind, String... names) {
    return kind
        + ":"
        + String.join("/", names).replaceAll("[^\\w.:/@+=-]", "_").replaceAll("/+", "/");
  }

  static Dependency carried(String id, String what) {
    return new Dependency(id, Kind.CARRIED, AT_RISK, Optional.empty(), what, "");
  }

  static Dependency risk(String id, String what, String wayOn) {
    return new Dependency(id, Kind.RISK, AT_RISK, Optional.empty(), what, wayOn);
  }

  static Dependency blocking(String id, String what, String wayOn) {
    return new Dependency(id, Kind.BLOCKING, AT_RISK, Optional.empty(), what, wayOn);
  }

  Dependency on(String hostname) {
    return new Dependency(id, kind, code, Optional.of(hostname), what, wayOn);
  }

  Dependency withoutNode() {
    return new Dependency(id, kind, code, Optional.empty(), what, wayOn);
  }

  Dependency coded(Code newCode) {
    return new Dependency(id, kind, newCode, node, what, wayOn);
  }

  Dependency allowedIf(boolean isAllowed) {
    return isAllowed ? new Dependency(id, Kind.ALLOWED, code, node, what, wayOn) : this;
  }
}

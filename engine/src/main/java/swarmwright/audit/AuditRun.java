package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.json.Word;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Suggestions;

/**
 * Decides which host of a play evaluates the audit, and which findings count.
 *
 * <p>The nodes are read before the manager, so a swarm that is changing can look wrong for a
 * moment. A finding that may be transient therefore counts only if a second reading shows it too.
 *
 * @param isManager whether each host that was read is a manager
 * @param errors why each of the other hosts could not be read
 */
public record AuditRun(
    List<String> hosts, Map<String, Boolean> isManager, Map<String, String> errors) {
  /** The least severity that fails the audit. */
  public enum Threshold {
    NEVER,
    ERROR,
    WARNING;

    private boolean isReachedBy(Map<String, Object> finding) {
      Fault.Severity severity =
          Word.of(String.valueOf(finding.get("severity")), Fault.Severity.ERROR);
      return this == WARNING || (this == ERROR && severity == Fault.Severity.ERROR);
    }

    /** Returns the messages of the findings that are at least this severe. */
    public List<String> failures(List<Map<String, Object>> findings) {
      return findings.stream()
          .filter(finding -> !Boolean.TRUE.equals(finding.get("ignored")))
          .filter(this::isReachedBy)
          .map(finding -> String.valueOf(finding.get("msg")))
          .toList();
    }
  }

  private List<String> read() {
    return hosts.stream().filter(isManager::containsKey).toList();
  }

  /** The host that evaluates the surveys. A manager is preferred, as it knows the cluster. */
  public Optional<String> judge() {
    return read().stream()
        .filter(host -> isManager.getOrDefault(host, false))
        .findFirst()
        .or(() -> read().stream().findFirst());
  }

  /** The hosts whose surveys go to the evaluating host, which reads its own node again. */
  public List<String> witnesses() {
    Optional<String> judge = judge();
    return read().stream().filter(host -> !judge.equals(Optional.of(host))).toList();
  }

  /** The IDs of the findings that a second reading must confirm. */
  public static List<String> doubtful(List<Map<String, Object>> reported) {
    return reported.stream()
        .filter(AuditRun::mayPass)
        .map(finding -> String.valueOf(finding.get("id")))
        .toList();
  }

  /** Returns the findings that count. {@code earlier} has the doubtful IDs of the last reading. */
  public List<Map<String, Object>> findings(
      List<Map<String, Object>> reported, Optional<List<String>> earlier) {
    List<Map<String, Object>> findings = new ArrayList<>();
    hosts.stream()
        .filter(host -> !isManager.containsKey(host))
        .forEach(host -> findings.add(unreachable(host).describe()));
    List<String> confirmed = earlier.orElseGet(() -> doubtful(reported));
    reported.stream()
        .filter(each -> !mayPass(each) || confirmed.contains(String.valueOf(each.get("id"))))
        .forEach(findings::add);
    return findings;
  }

  /** Marks each finding whose ID or code is among {@code ignored}. */
  public static List<Map<String, Object>> marked(
      List<Map<String, Object>> findings, List<String> ignored) {
    List<String> codes = Stream.of(Fault.values()).map(Fault::text).toList();
    for (String entry : ignored) {
      String code = entry.replaceFirst(":.*", "");
      if (!codes.contains(code)) {
        throw new Failure(
            RequestCode.INVALID_OPTION,
            (Suggestions.quote(entry)
                    + " in swarm_audit_ignore is neither the code nor the ID of a finding. "
                    + Suggestions.hint(code, codes))
                .strip());
      }
    }
    return findings.stream()
        .map(
            finding -> {
              Map<String, Object> entry = new TreeMap<>(finding);
              entry.put(
                  "ignored",
                  ignored.contains(finding.get("id")) || ignored.contains(finding.get("code")));
              return entry;
            })
        .toList();
  }

  private Finding unreachable(String host) {
    return new Finding(
        Fault.NODE_UNREACHABLE,
        host,
        List.of(host),
        host + " could not be read: " + errors.getOrDefault(host, "it gave no reason").strip(),
        "Check that the host is up, that Ansible can reach it and that Docker runs there");
  }

  private static boolean mayPass(Map<String, Object> finding) {
    return Boolean.TRUE.equals(finding.get("may_pass"));
  }
}

package swarmwright.member;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.plan.Step;

/**
 * A planned change of membership.
 *
 * @param outcome the keys of the node's description that it alters, for a diff
 * @param verify fails unless the wish is met; it runs even when there are no steps
 */
record Change(List<Step<Subject>> steps, Map<String, String> outcome, Runnable verify) {
  Map<String, Object> expected(Map<String, Object> before) {
    Map<String, Object> after = new TreeMap<>(before);
    after.putAll(outcome);
    return after;
  }
}

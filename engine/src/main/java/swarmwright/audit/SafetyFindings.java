package swarmwright.audit;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.Node;
import swarmwright.plan.Verdict;
import swarmwright.services.KeptHold;

/** The findings about what a renumbering would refuse, and about holds that a run has left. */
final class SafetyFindings {
  private SafetyFindings() {}

  static List<Finding> ofVerdicts(List<Verdict> verdicts) {
    return verdicts.stream()
        .filter(Verdict::isRefused)
        .map(
            verdict ->
                new Finding(
                    Fault.AT_RISK,
                    verdict.id(),
                    verdict.nodes(),
                    verdict.msg(),
                    "The playbook renumber refuses this, as "
                        + verdict.id()
                        + ", and with --check it says the way on"))
        .toList();
  }

  static List<Finding> ofHolds(Evidence evidence) {
    return Stream.concat(heldServices(evidence), pausedNodes(evidence)).toList();
  }

  private static Stream<Finding> pausedNodes(Evidence evidence) {
    return evidence.cluster().stream()
        .flatMap(cluster -> cluster.nodes().stream())
        .filter(Node::isPausedByRun)
        .map(
            node ->
                new Finding(
                    Fault.HOLD_LEFT,
                    node.name(),
                    List.of(node.name()),
                    "Node "
                        + node.name()
                        + " takes no new tasks, because a run paused it while it started a held"
                        + " task",
                    "If that run has ended, run that change again, which makes the node active"));
  }

  private static Stream<Finding> heldServices(Evidence evidence) {
    return evidence.cluster().stream()
        .flatMap(cluster -> cluster.services().stream())
        .flatMap(
            service ->
                KeptHold.of(service).stream()
                    .map(
                        kept ->
                            new Finding(
                                Fault.HOLD_LEFT,
                                service.name(),
                                List.of(),
                                "Service "
                                    + service.name()
                                    + " is held on its nodes by a run that ended before its tasks"
                                    + " were back",
                                "Once they run, run that change again, which lifts the hold")));
  }
}

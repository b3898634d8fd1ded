package swarmwright.audit;

import java.util.List;
import swarmwright.plan.KeptHold;
import swarmwright.plan.Verdict;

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
                                "Once they run, run that change again, which lifts the hold")))
        .toList();
  }
}

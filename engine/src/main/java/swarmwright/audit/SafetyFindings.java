package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.plan.Verdict;
import swarmwright.services.KeptHold;
import swarmwright.swarm.ClusterState;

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
                        + ". Run it with --check to see what to do"))
        .toList();
  }

  static List<Finding> ofHolds(Evidence evidence) {
    List<Finding> findings = new ArrayList<>();
    for (Service service : evidence.cluster().map(ClusterState::services).orElse(List.of())) {
      if (KeptHold.of(service).isPresent()) {
        findings.add(
            new Finding(
                Fault.HOLD_LEFT,
                service.name(),
                List.of(),
                "Service "
                    + service.name()
                    + " is held on its nodes by a run that ended before its tasks were back",
                "Once they run, the playbook repair lifts the hold"));
      }
    }
    for (Node node : evidence.nodes()) {
      if (node.isPausedByRun()) {
        findings.add(
            new Finding(
                Fault.HOLD_LEFT,
                node.name(),
                List.of(node.name()),
                "Node "
                    + node.name()
                    + " takes no new tasks, because a run paused it while it placed some tasks",
                "If that run has ended, run that change again or the playbook abort, which makes"
                    + " the node active"));
      }
    }
    return findings;
  }
}

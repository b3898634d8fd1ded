package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import swarmwright.docker.Container;
import swarmwright.protocol.Words;
import swarmwright.services.Detour;

/** The finding about a detour that is still standing. */
final class DetourChecks {
  private DetourChecks() {}

  static List<Finding> of(Evidence evidence) {
    List<String> nodes = new ArrayList<>();
    for (Survey survey : evidence.surveys()) {
      if (survey.containers().stream()
          .anyMatch(container -> container.name().equals(Detour.MARKER))) {
        nodes.add(survey.hostname());
      }
    }
    List<String> parts = new ArrayList<>();
    if (!nodes.isEmpty()) {
      parts.add("rules for the published ports on " + Words.list(nodes));
    }
    evidence
        .cluster()
        .ifPresent(
            cluster -> {
              cluster.services().stream()
                  .filter(service -> service.spec().labels().containsKey(Container.OWN_LABEL))
                  .forEach(service -> parts.add("service " + service.name()));
              cluster.networks().stream()
                  .filter(network -> network.spec().labels().containsKey(Container.OWN_LABEL))
                  .forEach(network -> parts.add("network " + network.name()));
            });
    return parts.isEmpty()
        ? List.of()
        : List.of(
            new Finding(
                Fault.DETOUR_LEFT,
                "swarm",
                nodes,
                "A detour is standing, with " + String.join("; ", parts),
                "If its run has ended, run the same request again, which finishes the work and"
                    + " takes the detour down. Do not remove a part by hand: published ports may"
                    + " depend on it"));
  }
}

package swarmwright.audit;

import java.util.ArrayList;
import java.util.List;
import swarmwright.docker.Container;
import swarmwright.protocol.Words;
import swarmwright.services.Detour;
import swarmwright.swarm.ClusterState;

/** Reports the rules, services and networks of a detour that has not been removed. */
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
    List<String> leftovers = new ArrayList<>();
    if (!nodes.isEmpty()) {
      leftovers.add("rules for the published ports on " + Words.list(nodes));
    }
    if (evidence.cluster().isPresent()) {
      ClusterState cluster = evidence.cluster().get();
      cluster.services().stream()
          .filter(service -> service.spec().labels().containsKey(Container.OWN_LABEL))
          .forEach(service -> leftovers.add("service " + service.name()));
      cluster.networks().stream()
          .filter(network -> network.spec().labels().containsKey(Container.OWN_LABEL))
          .forEach(network -> leftovers.add("network " + network.name()));
    }
    return leftovers.isEmpty()
        ? List.of()
        : List.of(
            new Finding(
                Fault.DETOUR_LEFT,
                "swarm",
                nodes,
                "A detour is standing, with " + String.join("; ", leftovers),
                "If its run has ended, run the same request again or the playbook abort. Either"
                    + " takes the detour down. Do not remove a part by hand: published ports may"
                    + " depend on it"));
  }
}

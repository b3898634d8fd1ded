package swarmwright.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Availability;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.plan.Change;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Tasks;

/** Says how the swarm stands after a failure, from what its managers show and not from the plan. */
public record SwarmStatus(ClusterState cluster, List<Change> changes) {
  String describe() {
    return "Now " + String.join("; ", facts()) + ".";
  }

  public List<String> facts() {
    List<String> facts =
        new ArrayList<>(
            changes.stream()
                .flatMap(change -> change.statusIn(cluster).stream())
                .distinct()
                .toList());
    facts.addAll(nodes());
    facts.addAll(services());
    return facts;
  }

  private List<String> nodes() {
    List<String> facts = new ArrayList<>();
    List<String> down = new ArrayList<>();
    List<String> idle = new ArrayList<>();
    for (Node node : cluster.nodes()) {
      Availability availability = node.spec().availability();
      if (changes.stream().anyMatch(change -> change.nodeIds().contains(node.id()))) {
        facts.add(
            "node "
                + node.name()
                + " is "
                + (availability == Availability.DRAIN
                    ? "left drained"
                    : node.isPausedByRun() ? "paused" : availability)
                + " and "
                + node.state());
      } else if (!node.isReady()) {
        down.add(node.name());
      } else if (availability != Availability.ACTIVE || node.isPausedByRun()) {
        idle.add(node.name());
      }
    }
    say(facts, "node", down, "not ready");
    say(facts, "node", idle, "drained or paused");
    return facts.isEmpty() ? List.of("every node is ready and active") : facts;
  }

  private List<String> services() {
    Map<String, Integer> replicas = new HashMap<>();
    changes.forEach(change -> replicas.putAll(change.replicas()));
    List<String> halfWay = new ArrayList<>();
    List<String> lacking = new ArrayList<>();
    for (Service service : cluster.services()) {
      boolean isHalfWay = service.isMarked();
      int running = Tasks.running(cluster.tasksOf(service));
      int wanted =
          service.spec().isGlobal()
              ? cluster.tasksOf(service).size()
              : Optional.ofNullable(replicas.get(service.id()))
                  .filter(unused -> isHalfWay)
                  .orElse(service.spec().replicas());
      if (isHalfWay) {
        halfWay.add(service.name());
      }
      if (running < wanted && !service.spec().isJob()) {
        lacking.add(service.name() + " (" + running + " of " + wanted + ")");
      }
    }
    List<String> facts = new ArrayList<>();
    say(facts, "service", lacking, "short of tasks");
    say(facts, "service", halfWay, "not restored");
    return facts.isEmpty() ? List.of("no service is short of tasks") : facts;
  }

  private static void say(List<String> facts, String noun, List<String> names, String state) {
    if (!names.isEmpty()) {
      facts.add(
          Words.some(noun, names.stream().sorted().toList())
              + (names.size() == 1 ? " is " : " are ")
              + state);
    }
  }
}

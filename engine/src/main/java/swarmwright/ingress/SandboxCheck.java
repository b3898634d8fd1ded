package swarmwright.ingress;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Service;
import swarmwright.docker.Services;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;
import swarmwright.plan.StepContext;

/**
 * Checks through the managers alone that a node has its ingress sandbox, with a witness service
 * whose image does not exist. A node sets up a task's networks before it looks for the image, so a
 * task that is rejected only for the missing image proves the sandbox and runs nothing.
 *
 * <p>It does not say which ingress network the node has: a deleted one of the same name passes too.
 */
public record SandboxCheck(StepContext context) {
  private static final String NAME = "swarmwright-witness";
  private static final Duration ANSWER = Duration.ofSeconds(20);
  private static final int TRIES = 3;

  /** Removes a witness that a killed run has left, and returns the other services. */
  public List<Service> dismiss(List<Service> services) {
    services.stream()
        .filter(SandboxCheck::isWitness)
        .forEach(service -> context.manager().services().remove(service.id()));
    return services.stream().filter(service -> !isWitness(service)).toList();
  }

  private static boolean isWitness(Service service) {
    return service.spec().labels().containsKey(NAME);
  }

  /** The IDs of the nodes that run a task on the network, and so need no witness. */
  public Set<String> nodesInUse(String ingressId) {
    return context.read("the tasks", context.manager().services()::tasks).stream()
        .filter(task -> task.isRunning() && task.isOn(ingressId))
        .map(Task::nodeId)
        .collect(Collectors.toSet());
  }

  /** Returns an entry for each node that answered, by ID. It holds the error, if there was one. */
  public Map<String, Optional<String>> ask(Set<String> nodeIds) {
    Services services = context.manager().services();
    Map<String, Optional<String>> answers = new HashMap<>();
    context.persist("the last witness to go", () -> dismiss(services.list()));
    Set<String> undecided = new HashSet<>(nodeIds);
    for (int i = 0; i < TRIES && !undecided.isEmpty(); i++) {
      Map<String, Optional<String>> round = round(undecided);
      answers.putAll(round);
      undecided.removeIf(id -> round.getOrDefault(id, Optional.empty()).isEmpty());
    }
    return answers;
  }

  private Map<String, Optional<String>> round(Set<String> nodeIds) {
    Services services = context.manager().services();
    Map<String, Optional<String>> answers = new HashMap<>();
    try {
      context
          .waiter()
          .atMost(ANSWER)
          .tryUntil("the nodes to answer for their sandboxes", () -> collect(nodeIds, answers));
    } finally {
      context.persist("the witness to go", () -> dismiss(services.list()));
    }
    return answers;
  }

  /** Adds the answers that have arrived, and lists the nodes that have given none. */
  private List<String> collect(Set<String> nodeIds, Map<String, Optional<String>> answers) {
    Services services = context.manager().services();
    Optional<Service> witness =
        services.list().stream().filter(SandboxCheck::isWitness).findFirst();
    if (witness.isEmpty()) {
      services.createWitness(NAME);
    }
    for (Task task : services.tasks()) {
      if (witness.filter(service -> service.id().equals(task.serviceId())).isPresent()
          && task.state() == TaskState.REJECTED
          && nodeIds.contains(task.nodeId())) {
        answers.put(task.nodeId(), Optional.of(task.error()).filter(unused -> !task.lacksImage()));
      }
    }
    return nodeIds.stream().filter(id -> !answers.containsKey(id)).map(id -> "node " + id).toList();
  }
}

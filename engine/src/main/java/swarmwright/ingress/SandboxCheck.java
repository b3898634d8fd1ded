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
 * Learns through the managers alone that a node has its ingress sandbox. A node sets up a task's
 * networks before it looks for the image. So a task that is rejected only for want of an image has
 * proved the sandbox, or made it, and has run nothing.
 */
public record SandboxCheck(StepContext context) {
  private static final String NAME = "swarmwright-witness";
  private static final Duration ANSWER = Duration.ofSeconds(20);
  private static final int TRIES = 3;

  /** Removes a witness that a killed run has left, and returns the other services. */
  public List<Service> dismiss(List<Service> all) {
    Map<Boolean, List<Service>> sorted =
        all.stream()
            .collect(
                Collectors.partitioningBy(service -> service.spec().labels().containsKey(NAME)));
    sorted
        .getOrDefault(true, List.of())
        .forEach(service -> context.manager().services().remove(service.id()));
    return sorted.getOrDefault(false, List.of());
  }

  /** For each of these nodes that gave an answer, by ID: why it has no sandbox, or else nothing. */
  public Map<String, Optional<String>> ask(String ingressId, Set<String> nodeIds) {
    Services services = context.manager().services();
    Map<String, Optional<String>> answers = new HashMap<>();
    context.waiter().persist("the last witness to go", () -> dismiss(services.list()));
    for (Task task :
        nodeIds.isEmpty() ? List.<Task>of() : context.waiter().read("the tasks", services::tasks)) {
      if (task.isRunning() && task.isOn(ingressId) && nodeIds.contains(task.nodeId())) {
        answers.put(task.nodeId(), Optional.empty());
      }
    }
    Set<String> open = new HashSet<>(nodeIds);
    open.removeAll(answers.keySet());
    for (int i = 0; i < TRIES && !open.isEmpty(); i++) {
      Map<String, Optional<String>> round = round(open);
      answers.putAll(round);
      open.removeIf(id -> round.getOrDefault(id, Optional.empty()).isEmpty());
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
          .tryUntil(
              "the nodes to answer for their sandboxes",
              () -> {
                Optional<Service> witness =
                    services.list().stream()
                        .filter(service -> service.spec().labels().containsKey(NAME))
                        .findFirst();
                if (witness.isEmpty()) {
                  services.createWitness(NAME);
                }
                for (Task task : services.tasks()) {
                  if (witness.filter(own -> own.id().equals(task.serviceId())).isPresent()
                      && task.state() == TaskState.REJECTED
                      && nodeIds.contains(task.nodeId())) {
                    answers.put(
                        task.nodeId(),
                        Optional.of(task.error()).filter(unused -> !task.lacksImage()));
                  }
                }
                return nodeIds.stream()
                    .filter(id -> !answers.containsKey(id))
                    .map(id -> "node " + id)
                    .toList();
              });
    } finally {
      context.waiter().persist("the witness to go", () -> dismiss(services.list()));
    }
    return answers;
  }
}

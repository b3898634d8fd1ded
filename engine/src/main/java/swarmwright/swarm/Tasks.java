package swarmwright.swarm;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import swarmwright.docker.Attachment;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;

/** Reads from a service's tasks how far it has got. */
public final class Tasks {
  /**
   * Docker's own words for a task that the network keeps from starting. They open its error, where
   * no name or path of the user's can stand.
   */
  private static final Pattern NETWORK_FAULT =
      Pattern.compile(
          "(?i)(starting container failed: |failed to set up container networking: |Error response"
              + " from daemon: )*((network|subnet) sandbox join failed|invalid endpoint"
              + " settings|invalid pool request|pool overlaps|error creating vxlan|could not find"
              + " an available IP)");

  private Tasks() {}

  public static Map<String, List<Task>> byService(List<Task> tasks) {
    return tasks.stream().collect(Collectors.groupingBy(Task::serviceId));
  }

  /** The live ones, each with its restarts as far as Docker's short history shows them. */
  public static List<Task> live(List<Task> all) {
    Map<String, List<Task>> ended =
        all.stream()
            .filter(task -> !task.isLive())
            .sorted(Comparator.comparing(Task::updatedAt).reversed())
            .collect(Collectors.groupingBy(Task::place));
    return all.stream()
        .filter(Task::isLive)
        .map(
            task ->
                task.after(
                    (int)
                        ended.getOrDefault(task.place(), List.of()).stream()
                            .takeWhile(earlier -> earlier.template() == task.template())
                            .count()))
        .toList();
  }

  /** How many wanted tasks each node has, by its ID. */
  public static Map<String, Long> homes(List<Task> tasks) {
    return tasks.stream()
        .filter(task -> task.isWanted() && !task.nodeId().isEmpty())
        .collect(Collectors.groupingBy(Task::nodeId, TreeMap::new, Collectors.counting()));
  }

  public static int running(List<Task> tasks) {
    return (int) tasks.stream().filter(Task::isRunning).count();
  }

  /** A task leaves the state New as soon as it has its addresses. */
  public static boolean areHeldUpByNetwork(List<Task> tasks) {
    return latestError(tasks)
        .map(error -> NETWORK_FAULT.matcher(error).lookingAt())
        .orElseGet(
            () ->
                tasks.stream().anyMatch(task -> task.isWanted() && task.state() == TaskState.NEW));
  }

  /**
   * Whether a service will stay short of tasks by itself: none is starting or stopping, and any
   * that waits has no node to go to.
   */
  public static boolean areStuck(List<Task> tasks) {
    return tasks.stream()
        .filter(task -> (task.isLive() || task.isWanted()) && !task.isRunning())
        .allMatch(Task::hasNoRoom);
  }

  private static Optional<String> latestError(List<Task> tasks) {
    return tasks.stream()
        .filter(task -> !task.error().isEmpty())
        .max(Comparator.comparing(Task::updatedAt))
        .map(Task::error);
  }

  public static String nodeName(Task task, List<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.id().equals(task.nodeId()))
        .findFirst()
        .map(node -> node.name() + (node.isReady() ? "" : " (" + node.state() + ")"))
        .orElse("no node");
  }

  /** Whether the task has exactly the networks that its service has now. */
  public static boolean isCurrent(Task task, Service service, String ingressId) {
    Set<String> networks =
        new HashSet<>(service.spec().attachments().stream().map(Attachment::target).toList());
    if (service.spec().usesIngress() && !ingressId.isEmpty()) {
      networks.add(ingressId);
    }
    return ingressId.isEmpty()
        ? task.addresses().keySet().containsAll(networks)
        : task.addresses().keySet().equals(networks);
  }

  /** The latest error of any of these tasks, or else the state of one that has not started. */
  public static String trouble(List<Task> tasks) {
    return latestError(tasks)
        .map(error -> " (" + error + ")")
        .or(
            () ->
                tasks.stream()
                    .filter(task -> task.isWanted() && !task.isRunning())
                    .findFirst()
                    .map(task -> " (a task is in state " + task.state() + ")"))
        .orElse("");
  }
}

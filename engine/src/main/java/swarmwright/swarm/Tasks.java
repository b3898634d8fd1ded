package swarmwright.swarm;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import swarmwright.docker.Attachment;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;

/** Works out a service's progress from its tasks. */
public final class Tasks {

  private Tasks() {}

  public static Map<String, List<Task>> byService(List<Task> tasks) {
    return tasks.stream().collect(Collectors.groupingBy(Task::serviceId));
  }

  /** Returns the live tasks, each with the restart count that Docker's short task history shows. */
  public static List<Task> live(List<Task> all) {
    Map<String, List<Task>> ended =
        all.stream()
            .filter(task -> !task.isLive())
            .sorted(Comparator.comparing(Task::updatedAt).reversed())
            .collect(Collectors.groupingBy(Task::place));
    List<Task> live = new ArrayList<>();
    for (Task task : all) {
      if (task.isLive()) {
        List<Task> history = ended.getOrDefault(task.place(), List.of());
        long restarts =
            history.stream().takeWhile(earlier -> earlier.template() == task.template()).count();
        live.add(task.after((int) restarts));
      }
    }
    return List.copyOf(live);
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
    boolean isUnallocated =
        tasks.stream().anyMatch(task -> task.isWanted() && task.state() == TaskState.NEW);
    return latestFailure(tasks).map(Task::hasNetworkError).orElse(isUnallocated);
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

  private static Optional<Task> latestFailure(List<Task> tasks) {
    return tasks.stream()
        .filter(task -> !task.error().isEmpty())
        .max(Comparator.comparing(Task::updatedAt));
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
    Optional<String> state =
        tasks.stream()
            .filter(task -> task.isWanted() && !task.isRunning())
            .findFirst()
            .map(task -> " (a task is in state " + task.state() + ")");
    return latestFailure(tasks).map(task -> " (" + task.error() + ")").orElse(state.orElse(""));
  }
}

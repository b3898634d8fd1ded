package swarmwright.replace;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import swarmwright.docker.Attachment;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;

/** Reads from a service's tasks how far it has got. */
final class Tasks {
  private Tasks() {}

  static String nodeName(Task task, List<Node> nodes) {
    return nodes.stream()
        .filter(node -> node.id().equals(task.nodeId()))
        .findFirst()
        .map(node -> node.name() + (node.isReady() ? "" : " (" + node.state() + ")"))
        .orElse("no node");
  }

  /** Whether the task has exactly the networks that its service has now. */
  static boolean isCurrent(Task task, Service service, String ingressId) {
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
  static String trouble(List<Task> tasks) {
    return tasks.stream()
        .filter(task -> !task.error().isEmpty())
        .max(Comparator.comparing(Task::updatedAt))
        .map(task -> " (" + task.error() + ")")
        .or(
            () ->
                tasks.stream()
                    .filter(task -> task.isWanted() && !task.isRunning())
                    .findFirst()
                    .map(task -> " (a task is in state " + task.state() + ")"))
        .orElse("");
  }
}

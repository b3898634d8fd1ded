package swarmwright.audit;

import java.util.List;
import swarmwright.docker.Container;
import swarmwright.docker.ContainerState;

/**
 * The fields of a container that the audit reports. Its other labels never leave its node.
 *
 * @param systemMark the label that makes it a system container, or ""
 */
record AuditedContainer(
    String id,
    String name,
    ContainerState state,
    String service,
    String taskId,
    String systemMark,
    List<String> networks) {
  static AuditedContainer of(Container container, String systemMark) {
    return new AuditedContainer(
        container.id(),
        container.name(),
        container.state(),
        container.labels().getOrDefault("com.docker.swarm.service.name", ""),
        container.labels().getOrDefault("com.docker.swarm.task.id", ""),
        systemMark,
        List.copyOf(container.networks().keySet()));
  }

  String kind() {
    if (!systemMark.isEmpty()) {
      return "system";
    }
    return taskId.isEmpty() ? "standalone" : "task";
  }

  String explanation() {
    String what =
        taskId.isEmpty() ? "standalone container " + name : "a task of service " + service;
    return systemMark.isEmpty() ? what : what + ", marked as system by " + systemMark;
  }
}

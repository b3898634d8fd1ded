package swarmwright.replace;

import java.util.List;
import org.jspecify.annotations.Nullable;
import swarmwright.docker.Attachment;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.docker.UpdatePolicy;

/**
 * The fields of a service that a replacement changes, as they were. Journals store it.
 *
 * @param ports as in its spec
 * @param published its ingress ports, with the numbers that Docker picked
 * @param attachment how it was attached to the overlay, and {@code position} where in its list
 * @param running how many tasks ran, which is how many must run again
 */
record SavedService(
    String id,
    String name,
    List<Port> ports,
    List<Port> published,
    @Nullable Attachment attachment,
    int position,
    int replicas,
    boolean hadPlacement,
    @Nullable UpdatePolicy updatePolicy,
    int running) {

  static SavedService of(Service service, Subject subject, String networkId, List<Task> tasks) {
    ServiceSpec spec = service.spec();
    int position = spec.attachments().stream().map(Attachment::target).toList().indexOf(networkId);
    return new SavedService(
        service.id(),
        service.name(),
        subject.isIngress() ? spec.ports() : List.of(),
        service.ports().stream().filter(port -> subject.isIngress() && port.usesIngress()).toList(),
        position < 0 ? null : spec.attachments().get(position),
        position,
        spec.replicas(),
        spec.hasPlacement(),
        spec.updatePolicy().orElse(null),
        (int) tasks.stream().filter(Task::isRunning).count());
  }

  /** With what others have edited since it was saved. */
  SavedService updatedFrom(ServiceSpec spec) {
    return new SavedService(
        id,
        name,
        attachment == null ? new Binding(this).ports(spec, List.of()) : ports,
        published,
        attachment,
        position,
        spec.replicas() > 0 ? spec.replicas() : replicas,
        hadPlacement,
        updatePolicy,
        running);
  }

  SavedService withRunning(int count) {
    return new SavedService(
        id,
        name,
        ports,
        published,
        attachment,
        position,
        replicas,
        hadPlacement,
        updatePolicy,
        count);
  }

  /** The ingress ports whose numbers Docker picked. */
  List<Port> picked() {
    return published.stream().filter(port -> !ports.contains(port)).toList();
  }
}

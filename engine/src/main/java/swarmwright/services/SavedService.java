package swarmwright.services;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.Attachment;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.UpdatePolicy;
import swarmwright.json.StoredAs;

/**
 * The fields of a service that a replacement changes, as they were.
 *
 * @param ports as in its spec; none unless it leaves the ingress network
 * @param published its ingress ports, with the numbers that Docker picked
 * @param attachments the overlays that it leaves, in the order of its list
 * @param running how many tasks ran, which is how many must run again
 * @param isSlow whether its tasks may take longer to stop than Docker's default allows
 * @param hasSpareRoom whether what it reserves can be had twice; empty if that was not asked
 * @param waiting those that a rolling update must do without
 */
public record SavedService(
    String id,
    String name,
    List<Port> ports,
    List<Port> published,
    @StoredAs("seats") List<SavedAttachment> attachments,
    int replicas,
    boolean hadPlacement,
    Optional<UpdatePolicy> updatePolicy,
    int running,
    boolean isSlow,
    Optional<Boolean> hasSpareRoom,
    Optional<WaitingTasks> waiting) {
  public static final Duration USUAL_GRACE = Duration.ofSeconds(10);

  /** How it was attached to the overlay of this name, and where in its list. */
  public record SavedAttachment(String network, Attachment attachment, int position) {}

  public static SavedService of(Service service, NetworkChange change, int running) {
    ServiceSpec spec = service.spec();
    List<Attachment> attached = spec.attachments();
    List<SavedAttachment> attachments = new ArrayList<>();
    for (int i = 0; i < attached.size(); i++) {
      for (Replacement each : change.networks()) {
        if (each.transition().oldId().equals(attached.get(i).target())) {
          attachments.add(new SavedAttachment(each.network().name(), attached.get(i), i));
        }
      }
    }
    boolean onIngress = change.hasIngress() && change.first().evicts(spec);
    return new SavedService(
        service.id(),
        service.name(),
        onIngress ? spec.ports() : List.of(),
        service.ports().stream().filter(port -> onIngress && port.usesIngress()).toList(),
        attachments,
        spec.replicas(),
        spec.hasPlacement(),
        spec.updatePolicy(),
        running,
        running > 0 && spec.stopGracePeriod().orElse(USUAL_GRACE).compareTo(USUAL_GRACE) > 0,
        Optional.empty(),
        Optional.empty());
  }

  /** Takes in the edits that others have made since it was saved. */
  public SavedService with(List<Port> ports, int replicas) {
    return new SavedService(
        id,
        name,
        ports,
        published,
        attachments,
        replicas,
        hadPlacement,
        updatePolicy,
        running,
        isSlow,
        hasSpareRoom,
        waiting);
  }

  public SavedService withRoom(Optional<Boolean> hasSpareRoom, Optional<WaitingTasks> waiting) {
    return new SavedService(
        id,
        name,
        ports,
        published,
        attachments,
        replicas,
        hadPlacement,
        updatePolicy,
        running,
        isSlow,
        hasSpareRoom,
        waiting);
  }

  ServiceSpec withoutWaitingTasks(ServiceSpec spec) {
    return waiting.map(tasks -> tasks.setAside(spec)).orElse(spec);
  }

  /** See {@link WaitingTasks#allowNodes}. */
  public ServiceSpec onAllItsNodes(ServiceSpec spec) {
    return waiting.map(tasks -> tasks.allowNodes(spec, hadPlacement)).orElse(spec);
  }

  public boolean isOnIngress() {
    return !ports.isEmpty();
  }

  /** The ingress ports whose numbers Docker picked. */
  public List<Port> picked() {
    return published.stream().filter(port -> !ports.contains(port)).toList();
  }
}

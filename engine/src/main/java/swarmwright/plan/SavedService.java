package swarmwright.plan;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.Attachment;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.UpdatePolicy;

/**
 * The fields of a service that a replacement changes, as they were.
 *
 * @param ports as in its spec
 * @param published its ingress ports, with the numbers that Docker picked
 * @param attachment how it was attached to the overlay, and {@code position} where in its list
 * @param running how many tasks ran, which is how many must run again
 * @param isSlow whether its tasks may take longer to stop than Docker's default allows
 */
public record SavedService(
    String id,
    String name,
    List<Port> ports,
    List<Port> published,
    Optional<Attachment> attachment,
    int position,
    int replicas,
    boolean hadPlacement,
    Optional<UpdatePolicy> updatePolicy,
    int running,
    boolean isSlow) {
  private static final Duration USUAL_GRACE = Duration.ofSeconds(10);

  public static SavedService of(Service service, String networkId, int running) {
    ServiceSpec spec = service.spec();
    int position = spec.attachments().stream().map(Attachment::target).toList().indexOf(networkId);
    boolean onIngress = position < 0;
    return new SavedService(
        service.id(),
        service.name(),
        onIngress ? spec.ports() : List.of(),
        service.ports().stream().filter(port -> onIngress && port.usesIngress()).toList(),
        onIngress ? Optional.empty() : Optional.of(spec.attachments().get(position)),
        position,
        spec.replicas(),
        spec.hasPlacement(),
        spec.updatePolicy(),
        running,
        running > 0 && spec.stopGracePeriod().orElse(USUAL_GRACE).compareTo(USUAL_GRACE) > 0);
  }

  /** With what others have edited since it was saved. */
  public SavedService with(List<Port> ports, int replicas) {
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
        running,
        isSlow);
  }

  /** The ingress ports whose numbers Docker picked. */
  public List<Port> picked() {
    return published.stream().filter(port -> !ports.contains(port)).toList();
  }
}

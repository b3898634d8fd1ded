package swarmwright.services;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import swarmwright.docker.Attachment;
import swarmwright.docker.Port;
import swarmwright.docker.ServiceMark;
import swarmwright.docker.ServiceSpec;

/** Removes a service's ports and attachments for a network from its spec, and restores them. */
public record ServiceAttachments(SavedService saved) {

  /**
   * Changing a fixed port back to an automatic one keeps its number. But unless the allocator has
   * other work to do, new tasks still get the spec with the fixed port, and the service's next
   * update restarts them all. Removing this attachment to the predefined bridge gives it that work.
   */
  private static final Attachment DUMMY =
      new Attachment("bridge", List.of(), Map.of(ServiceMark.LABEL, ServiceMark.PINNED.word()));

  public ServiceSpec detach(ServiceSpec spec, NetworkChange change) {
    List<String> oldIds = change.oldIds();
    ServiceSpec marked =
        without(spec, each -> isDummy(each) || oldIds.contains(each.target()))
            .with(ServiceMark.DETACHED);
    return change.hasIngress() && change.first().evicts(spec)
        ? marked.withPorts(spec.ports().stream().filter(port -> !port.usesIngress()).toList())
        : marked;
  }

  /** The saved ports with what others have added or removed since, less those that are taken. */
  public List<Port> ports(ServiceSpec spec, List<Port> taken) {
    List<Port> added =
        spec.ports().stream()
            .filter(port -> !saved.ports().contains(port) && !saved.picked().contains(port))
            .toList();
    Stream<Port> kept =
        saved.ports().stream()
            .filter(
                port ->
                    port.usesIngress()
                        ? Stream.concat(added.stream(), taken.stream()).noneMatch(port::clashesWith)
                        : spec.ports().contains(port));
    return Stream.concat(kept, added.stream()).toList();
  }

  /** The picked numbers that can be had again. */
  public List<Port> fixablePorts(List<Port> taken) {
    return saved.picked().stream()
        .filter(port -> taken.stream().noneMatch(port::clashesWith))
        .toList();
  }

  public ServiceSpec fixPorts(ServiceSpec spec, List<Port> taken) {
    List<Port> free = new ArrayList<>(fixablePorts(taken));
    List<Port> ports = new ArrayList<>();
    for (Port port : ports(spec, taken)) {
      Port fixed =
          free.stream()
              .filter(
                  each ->
                      port.equals(
                          new Port(each.name(), each.protocol(), each.target(), 0, each.mode())))
              .findFirst()
              .orElse(port);
      free.remove(fixed);
      ports.add(fixed);
    }
    return spec.withPorts(ports)
        .withAttachments(Stream.concat(spec.attachments().stream(), Stream.of(DUMMY)).toList())
        .with(ServiceMark.PINNED);
  }

  /** {@code ids} are those of the change's networks now, by name. */
  public ServiceSpec attach(ServiceSpec spec, Map<String, String> ids, List<Port> taken) {
    ServiceSpec attached = without(spec, ServiceAttachments::isDummy);
    for (SavedService.SavedAttachment entry : saved.attachments()) {
      String id = Objects.requireNonNull(ids.get(entry.network()));
      List<Attachment> current = new ArrayList<>(attached.attachments());
      if (!attached.uses(id, false)) {
        Attachment old = entry.attachment();
        current.add(
            Math.min(entry.position(), current.size()),
            new Attachment(id, old.aliases(), old.driverOptions()));
        attached = attached.withAttachments(current);
      }
    }
    return (saved.isOnIngress() ? attached.withPorts(ports(spec, taken)) : attached)
        .with(ServiceMark.ATTACHED);
  }

  private static boolean isDummy(Attachment attachment) {
    return attachment.driverOptions().containsKey(ServiceMark.LABEL);
  }

  private static ServiceSpec without(ServiceSpec spec, Predicate<Attachment> unwanted) {
    return spec.attachments().stream().anyMatch(unwanted)
        ? spec.withAttachments(spec.attachments().stream().filter(unwanted.negate()).toList())
        : spec;
  }
}

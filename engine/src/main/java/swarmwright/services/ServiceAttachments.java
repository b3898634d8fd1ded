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

/** Takes what ties a service to the network out of its spec, and puts it back. */
public record ServiceAttachments(SavedService saved) {

  /**
   * Going from a pinned port back to an automatic one keeps the number, but unless the allocator
   * has other work to do, it goes on handing the pinned spec to new tasks, and the service's next
   * update restarts them all. Dropping this attachment to the predefined bridge is that other work.
   */
  private static final Attachment PASSING =
      new Attachment("bridge", List.of(), Map.of(ServiceMark.LABEL, ServiceMark.PINNED.word()));

  public ServiceSpec detach(ServiceSpec spec, NetworkChange change) {
    List<String> doomed = change.oldIds();
    ServiceSpec marked =
        without(spec, each -> isPassing(each) || doomed.contains(each.target()))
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
    Stream<Port> own =
        saved.ports().stream()
            .filter(
                port ->
                    port.usesIngress()
                        ? Stream.concat(added.stream(), taken.stream()).noneMatch(port::clashesWith)
                        : spec.ports().contains(port));
    return Stream.concat(own, added.stream()).toList();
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
      Port pinned =
          free.stream()
              .filter(
                  each ->
                      port.equals(
                          new Port(each.name(), each.protocol(), each.target(), 0, each.mode())))
              .findFirst()
              .orElse(port);
      free.remove(pinned);
      ports.add(pinned);
    }
    return spec.withPorts(ports)
        .withAttachments(Stream.concat(spec.attachments().stream(), Stream.of(PASSING)).toList())
        .with(ServiceMark.PINNED);
  }

  /** {@code ids} are those of the change's networks now, by name. */
  public ServiceSpec attach(ServiceSpec spec, Map<String, String> ids, List<Port> taken) {
    ServiceSpec whole = without(spec, ServiceAttachments::isPassing);
    for (SavedService.SavedAttachment own : saved.attachments()) {
      String id = Objects.requireNonNull(ids.get(own.network()));
      List<Attachment> current = new ArrayList<>(whole.attachments());
      if (!whole.uses(id, false)) {
        Attachment old = own.attachment();
        current.add(
            Math.min(own.position(), current.size()),
            new Attachment(id, old.aliases(), old.driverOptions()));
        whole = whole.withAttachments(current);
      }
    }
    return (saved.isOnIngress() ? whole.withPorts(ports(spec, taken)) : whole)
        .with(ServiceMark.ATTACHED);
  }

  private static boolean isPassing(Attachment attachment) {
    return attachment.driverOptions().containsKey(ServiceMark.LABEL);
  }

  private static ServiceSpec without(ServiceSpec spec, Predicate<Attachment> unwanted) {
    return spec.attachments().stream().anyMatch(unwanted)
        ? spec.withAttachments(spec.attachments().stream().filter(unwanted.negate()).toList())
        : spec;
  }
}

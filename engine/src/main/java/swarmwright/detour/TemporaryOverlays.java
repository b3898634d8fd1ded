package swarmwright.detour;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Attachment;
import swarmwright.docker.Container;
import swarmwright.docker.Network;
import swarmwright.docker.ServiceSpec;
import swarmwright.plan.StepContext;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;

/** The temporary overlays of a detour that exist now, by name. */
public record TemporaryOverlays(List<Detour.Transit> transits, Map<String, Network> present) {
  public static TemporaryOverlays read(StepContext context) {
    List<Detour.Transit> transits =
        context.change(NetworkChange.class).detour().map(Detour::transits).orElse(List.of());
    Set<String> names =
        transits.stream().map(transit -> transit.network().name()).collect(Collectors.toSet());
    Predicate<Network> isOurs =
        each ->
            names.contains(each.name()) && each.spec().labels().containsKey(Container.OWN_LABEL);
    Map<String, Network> present = new HashMap<>();
    if (!names.isEmpty()) {
      context
          .read("the temporary overlays", () -> context.manager().networks().inCluster(isOurs))
          .forEach(each -> present.put(each.name(), each));
    }
    return new TemporaryOverlays(transits, present);
  }

  /** The attachments that a service is to have to them. */
  List<Attachment> attachmentsOf(String serviceId) {
    List<Attachment> attachments = new ArrayList<>();
    for (Detour.Transit transit : transits) {
      Network network = present.get(transit.network().name());
      List<String> aliases = transit.members().get(serviceId);
      if (network != null && aliases != null) {
        attachments.add(new Attachment(network.id(), aliases, Map.of()));
      }
    }
    return attachments;
  }

  public ServiceSpec join(String serviceId, ServiceSpec spec) {
    Stream<Attachment> missing =
        attachmentsOf(serviceId).stream().filter(each -> !spec.uses(each.target(), false));
    return spec.withAttachments(Stream.concat(spec.attachments().stream(), missing).toList());
  }

  public ServiceSpec leave(ServiceSpec spec) {
    return spec.withAttachments(
        spec.attachments().stream().filter(each -> !has(each.target())).toList());
  }

  boolean has(String networkId) {
    return present.values().stream().anyMatch(network -> network.id().equals(networkId));
  }
}

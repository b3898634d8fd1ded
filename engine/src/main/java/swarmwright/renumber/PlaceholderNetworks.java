package swarmwright.renumber;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.docker.Service;
import swarmwright.network.NetworkSwap;
import swarmwright.plan.StepContext;
import swarmwright.swarm.NetworkRef;

/**
 * Keeps the swarm's allocator out of a range. An overlay covers it, which no node ever sets up. A
 * service with no tasks uses that, so that a prune spares it.
 */
record PlaceholderNetworks(StepContext context) {
  private static String nameOf(String subnet) {
    return "swarmwright-reserved-" + subnet.replaceAll("\\W+", "-");
  }

  void hold(String subnet) {
    String name = nameOf(subnet);
    NetworkRef network = new NetworkRef(name, false, true);
    Map<String, String> labels = Map.of(NetworkSpec.PLACEHOLDER, subnet);
    NetworkSpec spec =
        NetworkSpec.blank(name, "overlay", false)
            .with(name, List.of(new Pool(subnet, "", "", Map.of())), Map.of(), labels);
    new NetworkSwap(context).create(network, spec);
    String id = context.observer().require(network).id();
    context
        .waiter()
        .until(
            "the placeholder to be in use",
            () -> {
              if (holders(subnet).anyMatch(service -> service.spec().uses(id, false))) {
                return List.of();
              }
              context.manager().services().createIdle(name, labels, id);
              return List.of("its service has yet to be checked");
            });
  }

  void release(String subnet) {
    context
        .waiter()
        .persist(
            "the placeholder's service to go",
            () ->
                holders(subnet)
                    .forEach(service -> context.manager().services().remove(service.id())));
    NetworkRef network = new NetworkRef(nameOf(subnet), false, true);
    context
        .observer()
        .read(network)
        .ifPresent(found -> new NetworkSwap(context).remove(network, found.id()));
  }

  private Stream<Service> holders(String subnet) {
    return context.manager().services().list().stream()
        .filter(service -> subnet.equals(service.spec().labels().get(NetworkSpec.PLACEHOLDER)));
  }
}

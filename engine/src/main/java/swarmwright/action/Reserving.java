package swarmwright.action;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.docker.Service;
import swarmwright.plan.NetworkRef;

/**
 * Keeps the swarm's allocator out of a range. An overlay covers it, which no node ever sets up. A
 * service with no tasks uses that, so that a prune spares it.
 */
record Reserving(Site site) {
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
    new Swapping(site).create(network, spec);
    String id = new Swapping(site).present(network).id();
    site.waiter()
        .until(
            "the placeholder to be in use",
            () -> {
              if (holders(subnet).anyMatch(service -> service.spec().uses(id, false))) {
                return List.of();
              }
              site.manager().services().createIdle(name, labels, id);
              return List.of("its service has yet to be checked");
            });
  }

  void release(String subnet) {
    site.waiter()
        .persist(
            "the placeholder's service to go",
            () ->
                holders(subnet).forEach(service -> site.manager().services().remove(service.id())));
    NetworkRef network = new NetworkRef(nameOf(subnet), false, true);
    site.observer()
        .read(network)
        .ifPresent(found -> new Swapping(site).remove(network, found.id()));
  }

  private Stream<Service> holders(String subnet) {
    return site.manager().services().list().stream()
        .filter(service -> subnet.equals(service.spec().labels().get(NetworkSpec.PLACEHOLDER)));
  }
}

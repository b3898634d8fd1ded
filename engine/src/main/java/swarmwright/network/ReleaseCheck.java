package swarmwright.network;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import swarmwright.docker.Backend;
import swarmwright.docker.Docker;
import swarmwright.docker.Inspections;
import swarmwright.observe.Observer;
import swarmwright.observe.Waiter;

/** Waits on each node until nothing is attached to a network that is about to be removed. */
final class ReleaseCheck {

  private static final Duration GOSSIP = Duration.ofSeconds(20);

  private ReleaseCheck() {}

  /**
   * Also waits for gossip, which knows containers whose task records are gone, and which tells a
   * node to drop a port's rule. Its entries can be stale, so a timeout there is no failure.
   */
  static void awaitReleased(Observer observer, List<String> networkIds) {
    networkIds.forEach(id -> awaitReleased(observer, id));
  }

  private static void awaitReleased(Observer observer, String networkId) {
    // A daemon that is not there at all is not waited for.
    observer.daemons().node();
    Waiter waiter = observer.waiter();
    waiter.until(
        "the old network to be released",
        () -> onEachNode(observer, docker -> attached(docker, networkId)));
    waiter
        .atMost(GOSSIP)
        .tryUntil(
            "gossip to withdraw the backends",
            () -> onEachNode(observer, docker -> backends(docker, networkId)));
  }

  private static List<String> onEachNode(Observer observer, Function<Docker, List<String>> read) {
    return observer.daemons().readEach(false, read).stream().flatMap(List::stream).toList();
  }

  private static List<String> attached(Docker docker, String networkId) {
    return docker.networks().inspect(networkId).stream()
        .flatMap(network -> network.endpoints().stream())
        .filter(endpoint -> !endpoint.isIngressSandbox() && !endpoint.isLoadBalancer())
        .map(endpoint -> endpoint.name() + " is attached on " + docker.info().hostname())
        .toList();
  }

  private static List<String> backends(Docker docker, String networkId) {
    return new Inspections(docker)
        .network(networkId).stream()
            .flatMap(detail -> detail.backends().stream())
            .map(Backend::name)
            .toList();
  }
}

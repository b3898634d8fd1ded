package swarmwright.network;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.Backend;
import swarmwright.docker.Inspections;
import swarmwright.observe.Observer;

/** Waits on each node until nothing is attached to a network that is about to be removed. */
final class ReleaseCheck {

  private static final Duration GOSSIP = Duration.ofSeconds(20);

  private ReleaseCheck() {}

  /**
   * Gossip knows of containers whose tasks have no record any more, and a node drops a port's rule
   * only on its word. Its entries can go stale, so it can only delay.
   */
  static void awaitReleased(Observer observer, List<String> networkIds) {
    networkIds.forEach(id -> awaitReleased(observer, id));
  }

  private static void awaitReleased(Observer observer, String networkId) {
    // A daemon that is not there at all is not waited for.
    observer.daemons().node();
    observer
        .waiter()
        .until(
            "the old network to be released",
            () ->
                observer
                    .daemons()
                    .readEach(
                        false,
                        docker ->
                            docker.networks().inspect(networkId).stream()
                                .flatMap(network -> network.endpoints().stream())
                                .filter(
                                    endpoint ->
                                        !endpoint.isIngressSandbox() && !endpoint.isLoadBalancer())
                                .map(
                                    endpoint ->
                                        endpoint.name()
                                            + " is attached on "
                                            + docker.info().hostname())
                                .toList())
                    .stream()
                    .flatMap(List::stream)
                    .toList());
    observer
        .waiter()
        .atMost(GOSSIP)
        .tryUntil(
            "gossip to withdraw the backends",
            () ->
                observer
                    .daemons()
                    .readEach(false, docker -> new Inspections(docker).network(networkId))
                    .stream()
                    .flatMap(Optional::stream)
                    .flatMap(detail -> detail.backends().stream())
                    .map(Backend::name)
                    .toList());
  }
}

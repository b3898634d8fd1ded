package swarmwright.gwbridge;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import swarmwright.docker.ContainerDetail;
import swarmwright.docker.Containers;
import swarmwright.docker.DockerException;
import swarmwright.docker.Network;
import swarmwright.plan.StepContext;

/**
 * Takes a node's standalone containers through a restart of its daemon, so that what ran runs again
 * and what was stopped stays so.
 *
 * <p>A daemon that starts would start some by their restart policies, in no order. So those
 * policies are switched off meanwhile, and the containers are started here: first those with a
 * fixed address, which another might be given, and then in the order in which they started before.
 * One on the node's own network is never stopped here, since it may be the node's way to the
 * managers.
 */
record StandaloneContainers(StepContext context) {
  /** A container that has not started by then is tried again at the end of the rebuild. */
  private static final Duration FIRST_TRY = Duration.ofSeconds(5);

  private static final String NO_POLICY = "no";

  private Rebuild.Bridge bridge() {
    return context.change(Rebuild.class).bridge().orElseThrow();
  }

  private Containers containers() {
    return context.node().containers();
  }

  private List<ContainerDetail> inStartOrder(Set<String> ids) {
    return ids.stream()
        .flatMap(id -> containers().detail(id).stream())
        .sorted(
            Comparator.comparing(
                    (ContainerDetail each) ->
                        each.networks().values().stream().noneMatch(ContainerDetail.Link::isFixed))
                .thenComparing(ContainerDetail::startedAt))
        .toList();
  }

  void stop(Set<String> ids) {
    switchPoliciesOff();
    context.until(
        "the containers to stop",
        () -> {
          List<ContainerDetail> running = new ArrayList<>(inStartOrder(ids));
          running.removeIf(each -> !each.isUp() || each.isOnHostNetwork());
          Collections.reverse(running);
          return onEach(running, containers()::stop);
        });
  }

  void start(Set<String> ids) {
    context.until("the containers to start", () -> startIf(ids, each -> true));
    restorePolicies();
  }

  private List<String> startIf(Set<String> ids, Predicate<ContainerDetail> isDue) {
    return onEach(
        inStartOrder(ids).stream().filter(each -> !each.isUp() && isDue.test(each)).toList(),
        containers()::start);
  }

  private static List<String> onEach(List<ContainerDetail> containers, Consumer<String> call) {
    List<String> outstanding = new ArrayList<>();
    for (ContainerDetail container : containers) {
      try {
        call.accept(container.id());
      } catch (DockerException e) {
        outstanding.add("container " + container.name() + ": " + e.getMessage());
      }
    }
    return outstanding;
  }

  /**
   * Every step that changes the node calls this first, because the daemon may crash and restart.
   */
  void switchPoliciesOff() {
    context.persist(
        "the restart policies to be switched off",
        () ->
            inStartOrder(bridge().policies().keySet()).stream()
                .filter(each -> each.ignoresAStop() && !(each.isUp() && each.isOnHostNetwork()))
                .forEach(each -> containers().setRestartPolicy(each.id(), NO_POLICY)));
  }

  /**
   * Restores the policies, and starts the containers that can run on a drained node: those without
   * an overlay.
   */
  void startWithDaemon() {
    context
        .waiter()
        .atMost(FIRST_TRY)
        .tryUntil("the containers to start", this::startOnLocalNetworks);
    restorePolicies();
  }

  private List<String> startOnLocalNetworks() {
    if (bridge().containers().isEmpty()) {
      return List.of();
    }
    List<String> local =
        context.node().networks().list().stream()
            .filter(network -> !network.isSwarmScoped())
            .map(Network::name)
            .toList();
    return startIf(
        bridge().containers().keySet(),
        each ->
            local.containsAll(each.networks().keySet())
                && !each.networkMode().startsWith("container:"));
  }

  private void restorePolicies() {
    Map<String, String> policies = bridge().policies();
    context.persist(
        "the restart policies to be back",
        () ->
            inStartOrder(policies.keySet()).stream()
                .filter(each -> each.restartPolicy().equals(NO_POLICY))
                .map(ContainerDetail::id)
                .forEach(
                    id -> containers().setRestartPolicy(id, policies.getOrDefault(id, NO_POLICY))));
  }
}

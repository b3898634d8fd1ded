package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import swarmwright.docker.Container;
import swarmwright.docker.DockerException;
import swarmwright.docker.Info;
import swarmwright.docker.Networks;
import swarmwright.node.LocalNetwork;
import swarmwright.node.NodeReport;
import swarmwright.node.Settings;
import swarmwright.plan.Plan;
import swarmwright.plan.Run;
import swarmwright.plan.Step;
import swarmwright.plan.Words;

/** The steps on the node. Each reads the daemon first, so a resumed run skips what is done. */
record NodeHalf(Run run, Optional<String> ingressId, Supplier<String> joinToken) {
  Plan<NodeWork> rebuild(NodeWork work) {
    String bridge = Settings.brief(work.to());
    if (!work.disruptive()) {
      return new Plan<>(
          List.of(
              Step.of("Create the bridge " + bridge + "; nothing is attached to it", this::swap)));
    }
    List<Step<NodeWork>> steps = new ArrayList<>();
    if (!work.containers().isEmpty()) {
      steps.add(
          Step.of(
              "Stop the standalone " + Words.named("container", work.containerNames()),
              work.containerNames(),
              this::stopContainers));
    }
    if (work.method() == Method.REJOIN) {
      steps.add(Step.of("Take " + work.hostname() + " out of the swarm", this::leave));
    }
    if (!work.doomedId().isEmpty() || !work.to().equals(work.from())) {
      steps.add(Step.of("Rebuild the bridge " + bridge, this::swap));
    }
    steps.add(
        work.method() == Method.RESTART
            ? Step.of("Restart the Docker daemon of " + work.hostname(), this::restart)
            : Step.of("Join the swarm again, drained", this::join));
    steps.add(
        Step.of("Verify the bridge and the routing mesh on " + work.hostname(), this::verify));
    return new Plan<>(steps);
  }

  /** Comes after the node is restored: a drained one cannot attach a container to an overlay. */
  Plan<NodeWork> finish(NodeWork work) {
    return work.containers().isEmpty()
        ? Plan.empty()
        : new Plan<>(
            List.of(
                Step.of(
                    "Start the standalone "
                        + Words.named("container", work.containerNames())
                        + " again",
                    this::startContainers)));
  }

  /** Brings the old bridge back, or with none to bring back, Docker's own. */
  void undo(NodeWork work) {
    NodeWork back = work.aimedAt(work.origin().orElse(Diagnosis.DEFAULT));
    if (work.disruptive() || work.origin().isPresent()) {
      swap(back);
      rebuild(back).apply(run, back);
    }
  }

  Diagnosis look() {
    return new Diagnosis(NodeReport.ofOwn(run.docker()), ingressId);
  }

  private boolean isDone(NodeWork work) {
    Diagnosis now = run.waiter().read("the node's state", this::look);
    return now.meshFault().isEmpty()
        && now.node().gwbridge().filter(bridge -> !work.dooms(bridge)).isPresent();
  }

  private void stopContainers(NodeWork work) {
    if (!isDone(work)) {
      run.waiter()
          .until(
              "the containers to stop",
              () -> act(work, Container::isUp, id -> run.docker().containers().stop(id)));
    }
  }

  private void startContainers(NodeWork work) {
    run.waiter()
        .until(
            "the containers to start",
            () ->
                act(
                    work,
                    container -> !container.isUp(),
                    id -> run.docker().containers().start(id)));
  }

  private List<String> act(NodeWork work, Predicate<Container> needs, Consumer<String> action) {
    List<String> outstanding = new ArrayList<>();
    for (Container container : run.docker().containers().list()) {
      if (work.containers().containsKey(container.id()) && needs.test(container)) {
        try {
          action.accept(container.id());
        } catch (DockerException e) {
          outstanding.add("container " + container.name() + ": " + e.getMessage());
        }
      }
    }
    return outstanding;
  }

  private void swap(NodeWork work) {
    run.waiter()
        .until(
            "the bridge to be rebuilt",
            () -> {
              Networks networks = run.docker().networks();
              Optional<LocalNetwork> bridge = look().node().gwbridge();
              if (bridge.isPresent() && !work.dooms(bridge.get())) {
                return List.of();
              }
              if (bridge.isPresent()) {
                List<String> attached =
                    run.docker().containers().list().stream()
                        .filter(Container::isUp)
                        .filter(
                            container ->
                                bridge.get().endpoints().stream()
                                    .anyMatch(endpoint -> endpoint.key().equals(container.id())))
                        .map(container -> "container " + container.name() + " is attached")
                        .toList();
                if (!attached.isEmpty()) {
                  return attached;
                }
                bridge
                    .get()
                    .endpoints()
                    .forEach(
                        endpoint -> networks.forceDisconnect(bridge.get().id(), endpoint.name()));
                networks.remove(bridge.get().id());
              }
              try {
                networks.create(work.to());
              } catch (DockerException e) {
                // A container that starts in this gap makes Docker create a default bridge, which
                // goes next.
                if (!e.isConflict()) {
                  throw e;
                }
              }
              return List.of("the new bridge has yet to be checked");
            });
  }

  private void restart(NodeWork work) {
    if (!isDone(work)) {
      new Daemon(run).restart();
    }
  }

  private void leave(NodeWork work) {
    NodeReport now = run.waiter().read("the node's state", this::look).node();
    boolean hasRejoined =
        !now.id().equals(work.nodeId()) && now.gwbridge().filter(work::dooms).isEmpty();
    if (hasRejoined || isDone(work)) {
      return;
    }
    run.waiter()
        .until(
            "the node to leave",
            () -> {
              Info info = run.docker().info();
              if (info.isManager()) {
                return List.of("it is still a manager");
              }
              if (!info.isOutsideSwarm()) {
                run.docker().swarm().leave(false);
              }
              return List.of();
            });
  }

  private void join(NodeWork work) {
    AtomicInteger turn = new AtomicInteger();
    run.waiter()
        .until(
            "the node to join",
            () -> {
              Info info = run.docker().info();
              if (info.isActive()) {
                return List.of();
              }
              // Docker tries only the first address, and goes on trying it for good.
              if (!info.isOutsideSwarm()) {
                run.docker().swarm().leave(true);
              }
              String remote = work.managers().get(turn.getAndIncrement() % work.managers().size());
              run.docker().swarm().join(remote, joinToken.get(), work.addresses(), "drain");
              return List.of("the join has yet to be checked");
            });
  }

  private void verify(NodeWork work) {
    run.waiter()
        .until(
            work.hostname() + " to serve the routing mesh",
            () -> {
              Diagnosis now = look();
              if (!now.node().state().equals("active")) {
                return List.of("its swarm state is \"" + now.node().state() + "\"");
              }
              return now.node().gwbridge().filter(work::dooms).isPresent()
                  ? List.of("its bridge is not the one asked for")
                  : now.meshFault().stream().toList();
            });
  }
}

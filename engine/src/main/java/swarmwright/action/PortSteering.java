package swarmwright.action;

import static swarmwright.protocol.ErrorCode.DETOUR_UNUSABLE;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.observe.Daemons;
import swarmwright.plan.Detour;
import swarmwright.plan.Rebuild;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/** Sends the nodes' published ports through a detour, and gives them back to the routing mesh. */
record PortSteering(Site site) {
  private static final Duration TIDYING = Duration.ofSeconds(30);
  private static final Duration CATCHING_UP = Duration.ofMinutes(2);

  void check() {
    run("check", "the nodes to be checked", job -> {});
  }

  void steer() {
    run("on", "traffic to pass through the detour", job -> {});
  }

  /** This only delays: a port that stays silent is for {@link #giveBack} to judge. */
  void awaitMesh() {
    if (!site.change().steering().orElseThrow().peers().isEmpty()) {
      site.waiter()
          .atMost(CATCHING_UP)
          .tryUntil("the routing mesh to answer", jobs("mesh", job -> {}));
    }
  }

  void giveBack() {
    // No rule is set before a relay has run.
    if (site.change().steering().orElseThrow().peers().isEmpty()) {
      return;
    }
    try {
      run(
          "off",
          "traffic to pass through the routing mesh",
          job -> {
            job.docker().containers().remove(Detour.MARKER);
            site.notes().cleared().add(job.docker().info().nodeId());
          });
    } catch (Failure e) {
      // Where no script can run, the check has failed, and none has set a rule.
      if (e.code() != DETOUR_UNUSABLE
          || !site.isUndoing()
          || !(site.change() instanceof Rebuild)
          || hasMarker()) {
        throw e;
      }
    }
  }

  private boolean hasMarker() {
    return site.waiter().read("the containers", site.node().containers()::list).stream()
        .anyMatch(container -> container.name().equals(Detour.MARKER));
  }

  void removeTools() {
    List<String> left =
        site.waiter()
            .atMost(TIDYING)
            .tryUntil(
                "the detour's image to go",
                () -> {
                  List<String> outstanding = new ArrayList<>();
                  for (String host : hosts()) {
                    try {
                      Docker docker = site.observer().daemons().dial().apply(host);
                      docker.containers().remove(SteerJob.PASSING);
                      docker.images().remove(Script.IMAGE);
                    } catch (DockerException e) {
                      if (!e.isConflict() && !e.isTransient()) {
                        throw e;
                      }
                      outstanding.add(e.getMessage());
                    }
                  }
                  return outstanding;
                });
    left.forEach(
        why ->
            site.notes()
                .shortfalls()
                .add(
                    "The image "
                        + Script.IMAGE
                        + " may be left on a node. "
                        + Words.sentence(why)));
  }

  private void run(String verb, String goal, Consumer<SteerJob> afterwards) {
    site.waiter().until(goal, jobs(verb, afterwards));
  }

  /** All nodes work at once. */
  private Supplier<List<String>> jobs(String verb, Consumer<SteerJob> afterwards) {
    List<SteerJob> waiting = new ArrayList<>();
    hosts().forEach(host -> waiting.add(new SteerJob(site, host, verb)));
    return () -> {
      List<String> outstanding = new ArrayList<>();
      for (SteerJob job : List.copyOf(waiting)) {
        job.advance()
            .ifPresentOrElse(
                outstanding::add,
                () -> {
                  afterwards.accept(job);
                  waiting.remove(job);
                });
      }
      return outstanding;
    };
  }

  /** One daemon may be listed under two addresses. */
  private List<String> hosts() {
    Daemons daemons = site.observer().daemons();
    if (site.change() instanceof Rebuild) {
      return List.of(daemons.own());
    }
    Map<String, String> byNode = new LinkedHashMap<>();
    for (String host : daemons.hosts()) {
      try {
        byNode.putIfAbsent(daemons.dial().apply(host).info().nodeId(), host);
      } catch (DockerException e) {
        byNode.put(host, host);
      }
    }
    return List.copyOf(byNode.values());
  }
}

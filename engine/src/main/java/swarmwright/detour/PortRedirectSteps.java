package swarmwright.detour;

import static swarmwright.protocol.ErrorCode.DETOUR_UNUSABLE;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import swarmwright.detour.RedirectJob.Verb;
import swarmwright.docker.Docker;
import swarmwright.docker.DockerException;
import swarmwright.docker.Info;
import swarmwright.observe.Daemons;
import swarmwright.plan.Notes;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.safety.Script;
import swarmwright.services.Detour;
import swarmwright.services.NodeChange;
import swarmwright.services.ServiceChange;

/** Sends the nodes' published ports through a detour, and gives them back to the routing mesh. */
record PortRedirectSteps(StepContext context) {
  /** The nodes that were seen to have none of a detour's rules, by ID. */
  static final Notes.Topic<Boolean> CLEARED = new Notes.Topic<>("cleared", Boolean.class, false);

  private static final Duration TIDYING = Duration.ofSeconds(30);
  private static final Duration CATCHING_UP = Duration.ofMinutes(2);

  void check(DetourStep.CheckSteering.Depth depth) {
    switch (depth) {
      case IMAGE ->
          context.persist(
              "the image to be loaded",
              () ->
                  hosts()
                      .forEach(
                          host ->
                              Script.RELAY.on(
                                  context.observer().daemons().dial().apply(host), List.of())));
      case RULES -> run(Verb.CHECK, "the nodes to be checked", job -> {});
      case TRIAL -> run(Verb.TRIAL, "the detour to answer", job -> {});
    }
  }

  void steer() {
    run(Verb.ON, "traffic to pass through the detour", job -> {});
  }

  /** A timeout is no failure here. {@link #giveBack} judges a port that stays silent. */
  void awaitMesh() {
    boolean mayHaveRules =
        context.change() instanceof NodeChange
            ? hasMarker()
            : !context.change(ServiceChange.class).redirect().orElseThrow().peers().isEmpty();
    if (mayHaveRules) {
      context
          .waiter()
          .atMost(CATCHING_UP)
          .tryUntil("the routing mesh to answer", jobs(Verb.MESH, job -> {}));
    }
  }

  void giveBack() {
    // No rule is set before a relay has run.
    if (context.change(ServiceChange.class).redirect().orElseThrow().peers().isEmpty()) {
      return;
    }
    try {
      run(
          Verb.OFF,
          "traffic to pass through the routing mesh",
          job -> {
            Info node = job.docker().info();
            if (job.usesPeer()) {
              endForwarded(node);
            }
            job.docker().containers().remove(Detour.MARKER);
            context.notes().put(CLEARED, node.nodeId(), true);
          });
    } catch (Failure e) {
      // If no script can run on the node, the check failed, so no rule was ever set.
      if (e.code() != DETOUR_UNUSABLE
          || !context.isUndoing()
          || !(context.change() instanceof NodeChange)
          || hasMarker()) {
        throw e;
      }
    }
  }

  private void endForwarded(Info node) {
    Client client = context.device(Client.class).orElseThrow();
    String warning =
        "An idle connection that "
            + node.hostname()
            + " has sent on to a peer may hang, and not be reset, because ";
    if (!client.isAt(node.nodeAddress())) {
      context.warn(warning + "the engine does not run there.");
      return;
    }
    try {
      client.endForwarded(context.change(ServiceChange.class).redirect().orElseThrow());
    } catch (IOException e) {
      context.warn(
          warning
              + "its conntrack table cannot be changed: "
              + Words.sentence(String.valueOf(e.getMessage())));
    }
  }

  private boolean hasMarker() {
    return context.read("the containers", context.node().containers()::list).stream()
        .anyMatch(container -> container.name().equals(Detour.MARKER));
  }

  void removeTools() {
    List<String> left =
        context.waiter().atMost(TIDYING).tryUntil("the detour's image to go", this::tryRemoveTools);
    left.forEach(
        why ->
            context.shortfall(
                "The image " + Script.IMAGE + " may be left on a node. " + Words.sentence(why)));
  }

  private List<String> tryRemoveTools() {
    List<String> outstanding = new ArrayList<>();
    for (String host : hosts()) {
      try {
        Docker docker = context.observer().daemons().dial().apply(host);
        docker.containers().remove(RedirectJob.JOB_CONTAINER);
        docker.images().remove(Script.IMAGE);
      } catch (DockerException e) {
        if (!e.isConflict() && !e.isTransient()) {
          throw e;
        }
        outstanding.add(e.getMessage());
      }
    }
    return outstanding;
  }

  private void run(Verb verb, String goal, Consumer<RedirectJob> afterwards) {
    context.until(goal, jobs(verb, afterwards));
  }

  /** All nodes work at once. */
  private Supplier<List<String>> jobs(Verb verb, Consumer<RedirectJob> afterwards) {
    List<RedirectJob> waiting = new ArrayList<>();
    hosts().forEach(host -> waiting.add(new RedirectJob(context, host, verb)));
    return () -> {
      List<String> outstanding = new ArrayList<>();
      for (RedirectJob job : List.copyOf(waiting)) {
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
    Daemons daemons = context.observer().daemons();
    if (context.change() instanceof NodeChange) {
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

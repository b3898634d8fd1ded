package swarmwright.network;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import swarmwright.detour.DetourProcedure;
import swarmwright.docker.NetworkSpec;
import swarmwright.ingress.IngressStep;
import swarmwright.network.NetworkStep.AttachServices;
import swarmwright.network.NetworkStep.AwaitDetached;
import swarmwright.network.NetworkStep.AwaitReleased;
import swarmwright.network.NetworkStep.AwaitTasks;
import swarmwright.network.NetworkStep.ConnectContainers;
import swarmwright.network.NetworkStep.CreateNetwork;
import swarmwright.network.NetworkStep.DetachServices;
import swarmwright.network.NetworkStep.DisconnectContainers;
import swarmwright.network.NetworkStep.RemoveNetwork;
import swarmwright.network.NetworkStep.SettleServices;
import swarmwright.network.NetworkStep.StopSlowServices;
import swarmwright.network.NetworkStep.VerifyNetwork;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.plan.StepKind;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.services.PlacementHold;
import swarmwright.services.Replacement;
import swarmwright.services.RestartMethod;
import swarmwright.services.SavedContainer;
import swarmwright.services.SavedService;
import swarmwright.services.Strategy;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NetworkRef;

/**
 * The steps that take networks from where they stand to their change's aim. Starting, resuming and
 * undoing are this one computation.
 */
public final class NetworkProcedure {
  private final NetworkChange change;
  private final Predicate<NetworkRef> exists;
  private final boolean isMidway;
  private final List<Step> steps = new ArrayList<>();

  private NetworkProcedure(NetworkChange change, Predicate<NetworkRef> exists, boolean isMidway) {
    this.change = change;
    this.exists = exists;
    this.isMidway = isMidway;
  }

  /**
   * Lists the steps.
   *
   * @param exists whether there is such a network now
   * @param isMidway whether a run has been at work on it, so that any container may be on or off
   */
  public static List<Step> of(
      NetworkChange change, Predicate<NetworkRef> exists, boolean isMidway) {
    NetworkProcedure plan = new NetworkProcedure(change, exists, isMidway);
    if (!change.oldIds().isEmpty()) {
      plan.steps.addAll(DetourProcedure.build(change));
    }
    change.networks().forEach(plan::disconnect);
    if (!change.oldIds().isEmpty()) {
      plan.vacate();
    }
    change.networks().forEach(plan::remove);
    change.networks().forEach(plan::create);
    // Before any task, which might be given a container's fixed address.
    plan.connect();
    plan.finish();
    return plan.steps;
  }

  /**
   * The same procedure, aimed at the old networks. Empty if those and their containers are as they
   * were. {@code now} gives each as it is.
   */
  static Optional<PlannedChange> undo(
      PlannedChange part, NetworkChange change, Function<NetworkRef, Optional<NetworkCopy>> now) {
    List<Replacement> aims = new ArrayList<>();
    List<Replacement> ways = new ArrayList<>();
    Set<NetworkRef> existing = new HashSet<>();
    // A journal on another host goes only when that host takes a step.
    boolean isIntact = part.resumes().isEmpty() && part.host().isEmpty() && !change.isReliedOn();
    for (Replacement one : change.networks()) {
      Optional<NetworkCopy> present = now.apply(one.network());
      present.ifPresent(unused -> existing.add(one.network()));
      NetworkTransition back = one.transition().turnedBack(present);
      // For the steps, those that were to arrive are the ones to send away.
      List<SavedContainer> known = new ArrayList<>(one.before());
      one.after().stream().filter(each -> !each.isAmong(one.before())).forEach(known::add);
      isIntact &=
          known.isEmpty()
              && present.map(NetworkCopy::id).orElse("").equals(one.transition().oldId());
      aims.add(one.with(back, one.before()));
      ways.add(new Replacement(one.network(), one.recreates(), back, known, one.before()));
    }
    List<Step> steps = new ArrayList<>(of(change.with(ways), existing::contains, true));
    steps.removeIf(step -> step.kind() instanceof StepKind.Preparation);
    return isIntact ? Optional.empty() : Optional.of(part.with(change.with(aims), steps));
  }

  private void disconnect(Replacement one) {
    List<SavedContainer> leaving = ContainerMoves.leaving(one, isMidway);
    if (exists.test(one.network()) && !leaving.isEmpty()) {
      steps.add(
          new Step(
              new DisconnectContainers(one.network(), leaving),
              locationOf(leaving),
              "Disconnect "
                  + Words.named("container", SavedContainer.names(leaving))
                  + " from "
                  + one.network(),
              SavedContainer.names(leaving.stream().filter(SavedContainer::isUp).toList())));
    }
  }

  private void vacate() {
    if (!change.services().isEmpty()) {
      List<String> slow =
          change.services().stream().filter(SavedService::isSlow).map(SavedService::name).toList();
      if (change.strategy() == Strategy.STOP
          && !slow.isEmpty()
          && slow.size() < change.services().size()) {
        here(
            new StopSlowServices(),
            "Stop "
                + Words.named("service", slow)
                + " first, so that a long grace period does not lengthen the others' outage",
            slow);
      }
      String loss =
          isIngressAlone() ? "withdraw their published ports" : "take them off " + change.title();
      here(
          new DetachServices(),
          RestartMethod.of(change.strategy()).describeLeaving(services(), loss),
          change.serviceNames());
    }
    if (change.isReliedOn()) {
      here(new AwaitDetached(), "Wait until no task is left on " + change.title(), List.of());
      // A node tries its teardown only once, so nothing may still be attached.
      steps.add(
          Step.onEveryNode(
              new AwaitReleased(), "Check on each node that nothing is still attached"));
    }
  }

  private void remove(Replacement one) {
    if (one.transition().removes()) {
      here(
          new RemoveNetwork(one.network(), one.transition().oldId()),
          "Remove " + one.network(),
          List.of());
    }
  }

  private boolean creates(Replacement one) {
    return one.transition().removes() || !exists.test(one.network());
  }

  private void create(Replacement one) {
    for (NetworkSpec wanted : one.transition().to().stream().toList()) {
      String place = one.network().hostname().isEmpty() ? "" : " on " + one.network().hostname();
      if (creates(one)) {
        here(
            new CreateNetwork(one.network(), wanted),
            "Create "
                + (wanted.ingress() ? "the ingress " : "")
                + "network "
                + wanted.brief()
                + " with driver "
                + wanted.driver()
                + place,
            List.of());
      }
      if (wanted.ingress() && one.network().isIngress()) {
        steps.add(IngressStep.join());
      }
    }
  }

  /**
   * Docker connects a container to nothing while its node lacks the network that it was created on,
   * and a node has an overlay only while something there is on it. So that network goes first.
   */
  private void connect() {
    Set<String> onEarlier = new HashSet<>();
    Map<Replacement, List<SavedContainer>> rest = new LinkedHashMap<>();
    for (Replacement one : change.networks()) {
      Map<Boolean, List<SavedContainer>> goFirst =
          one.after().stream()
              .filter(each -> creates(one) || isMidway || !each.isAmong(one.before()))
              .collect(
                  Collectors.partitioningBy(
                      each -> each.wasCreatedOnIt() && onEarlier.contains(each.id())));
      connect(one, goFirst.getOrDefault(true, List.of()));
      rest.put(one, goFirst.getOrDefault(false, List.of()));
      one.after().forEach(each -> onEarlier.add(each.id()));
    }
    rest.forEach(this::connect);
  }

  private void connect(Replacement one, List<SavedContainer> arriving) {
    if (one.transition().to().isPresent() && !arriving.isEmpty()) {
      steps.add(
          new Step(
              new ConnectContainers(one.network(), arriving),
              locationOf(arriving),
              "Connect "
                  + Words.named("container", SavedContainer.names(arriving))
                  + " to "
                  + one.network(),
              List.of()));
    }
  }

  private void finish() {
    Optional<NetworkSpec> first = change.first().transition().to();
    if (!change.services().isEmpty() && first.isPresent()) {
      String gain =
          isIngressAlone()
              ? "published ports"
              : change.hasIngress() ? "ports and aliases" : "aliases";
      here(
          new AttachServices(),
          RestartMethod.of(change.strategy()).describeEntering(services(), "with the same " + gain),
          change.strategy() == Strategy.STOP ? List.of() : change.serviceNames());
      steps.addAll(DetourProcedure.firstTasks(change));
      here(new AwaitTasks(), "Wait until their tasks run", List.of());
    }
    if (change.hasIngress()) {
      steps.add(IngressStep.check(first.filter(NetworkSpec::ingress).isPresent()));
    }
    steps.addAll(DetourProcedure.dismantle(change));
    if (!change.services().isEmpty()) {
      List<String> renewed =
          change.holds().stream()
              .filter(
                  hold ->
                      hold.narrows()
                          && change.strategy().rolls()
                          && hold.homes() != 1
                          && change.running().getOrDefault(hold.serviceId(), 0) > 1)
              .map(PlacementHold::service)
              .toList();
      here(
          new SettleServices(),
          renewed.isEmpty()
              ? "Give the services their own settings back, and make \"docker service rollback\""
                  + " harmless; this restarts nothing"
              : "Restart the tasks of "
                  + Words.some("service", renewed)
                  + " once more if they run on several nodes, a node at a time. Then give the"
                  + " services their own settings back, and make \"docker service rollback\""
                  + " harmless",
          renewed);
    }
    boolean isElsewhere =
        !change.first().network().hostname().isEmpty()
            || locationOf(change.first().after()) == Step.Location.EVERY_NODE;
    if (change.isReliedOn() || isMidway || (isElsewhere && !steps.isEmpty())) {
      here(
          new VerifyNetwork(),
          isIngressAlone() ? "Verify every node" : "Verify " + change.title() + " and what uses it",
          List.of());
    }
  }

  private boolean isIngressAlone() {
    return change.hasIngress() && change.networks().size() == 1;
  }

  private String services() {
    return Words.some("service", change.serviceNames());
  }

  private Step.Location locationOf(List<SavedContainer> containers) {
    if (containers.stream().anyMatch(each -> !each.nodeId().isEmpty())) {
      return Step.Location.EVERY_NODE;
    }
    return change.takesLock() ? Step.Location.MANAGER : Step.Location.NODE;
  }

  private void here(StepKind kind, String description, List<String> interrupts) {
    steps.add(new Step(kind, locationOf(List.of()), description, interrupts));
  }
}

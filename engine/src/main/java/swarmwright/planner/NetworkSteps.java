package swarmwright.planner;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import swarmwright.docker.NetworkSpec;
import swarmwright.plan.Act;
import swarmwright.plan.Act.AttachServices;
import swarmwright.plan.Act.AwaitDetached;
import swarmwright.plan.Act.AwaitMesh;
import swarmwright.plan.Act.AwaitReleased;
import swarmwright.plan.Act.AwaitTasks;
import swarmwright.plan.Act.ConnectContainers;
import swarmwright.plan.Act.CreateNetwork;
import swarmwright.plan.Act.DetachServices;
import swarmwright.plan.Act.DisconnectContainers;
import swarmwright.plan.Act.JoinMesh;
import swarmwright.plan.Act.RemoveNetwork;
import swarmwright.plan.Act.SettleServices;
import swarmwright.plan.Act.StopSlowServices;
import swarmwright.plan.Act.VerifyNetwork;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.NetworkRef;
import swarmwright.plan.Pin;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.SavedService;
import swarmwright.plan.Step;
import swarmwright.plan.Strategy;
import swarmwright.protocol.Words;

/**
 * The steps that take networks from where they stand to their change's aim. Starting, resuming and
 * undoing are this one computation.
 */
public final class NetworkSteps {
  private final NetworkChange change;
  private final Predicate<NetworkRef> exists;
  private final boolean isMidway;
  private final List<Step> steps = new ArrayList<>();

  private NetworkSteps(NetworkChange change, Predicate<NetworkRef> exists, boolean isMidway) {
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
    NetworkSteps plan = new NetworkSteps(change, exists, isMidway);
    if (!change.doomedIds().isEmpty()) {
      plan.steps.addAll(DetourSteps.build(change));
    }
    change.networks().forEach(plan::disconnect);
    if (!change.doomedIds().isEmpty()) {
      plan.vacate();
    }
    change.networks().forEach(plan::remove);
    change.networks().forEach(plan::create);
    // Before any task, which might be given a container's fixed address.
    plan.connect();
    plan.finish();
    return plan.steps;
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
          Handover.of(change.strategy()).describeLeaving(services(), loss),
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
    if (one.swap().removes()) {
      here(
          new RemoveNetwork(one.network(), one.swap().doomedId()),
          "Remove " + one.network(),
          List.of());
    }
  }

  private boolean creates(Replacement one) {
    return one.swap().removes() || !exists.test(one.network());
  }

  private void create(Replacement one) {
    for (NetworkSpec wanted : one.swap().to().stream().toList()) {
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
        here(
            new JoinMesh(),
            "Make the nodes join the ingress network, by touching a node label",
            List.of());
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
    if (one.swap().to().isPresent() && !arriving.isEmpty()) {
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
    Optional<NetworkSpec> first = change.first().swap().to();
    if (!change.services().isEmpty() && first.isPresent()) {
      String gain =
          isIngressAlone()
              ? "published ports"
              : change.hasIngress() ? "ports and aliases" : "aliases";
      here(
          new AttachServices(),
          Handover.of(change.strategy()).describeEntering(services(), "with the same " + gain),
          change.strategy() == Strategy.STOP ? List.of() : change.serviceNames());
      steps.addAll(DetourSteps.firstTasks(change));
      here(new AwaitTasks(), "Wait until their tasks run", List.of());
    }
    if (change.hasIngress()) {
      steps.add(
          Step.onEveryNode(
              new AwaitMesh(),
              first.filter(NetworkSpec::ingress).isPresent()
                  ? "Check on each node that it holds the ingress network"
                  : "Check on each node that it has no ingress network"));
    }
    steps.addAll(DetourSteps.dismantle(change));
    if (!change.services().isEmpty()) {
      List<String> renewed =
          change.pins().stream()
              .filter(
                  pin ->
                      pin.narrows()
                          && change.strategy().rolls()
                          && pin.homes() != 1
                          && change.running().getOrDefault(pin.serviceId(), 0) > 1)
              .map(Pin::service)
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

  private void here(Act act, String description, List<String> interrupts) {
    steps.add(new Step(act, locationOf(List.of()), description, interrupts));
  }
}

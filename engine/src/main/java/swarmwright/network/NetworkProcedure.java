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
import swarmwright.ingress.IngressProcedure;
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
 * Creates, replaces or removes networks. Docker cannot edit a network, or remove one that is in
 * use, so the procedure is:
 *
 * <ol>
 *   <li>Build the detour, if one was asked for.
 *   <li>Disconnect the containers, detach the services, and wait until no node has anything
 *       attached.
 *   <li>Remove the old networks, and create the new ones.
 *   <li>Connect the containers, attach the services, and wait until their tasks run.
 *   <li>Take the detour down, restore the services' own settings, and verify the result.
 * </ol>
 *
 * <p>A service leaves all the networks together, and returns to them together. The steps depend
 * only on the present state and the target, so the same procedure starts, resumes and undoes a
 * change.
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
    return new NetworkProcedure(change, exists, isMidway).steps(true);
  }

  /** An undo builds no detour: it uses the one that stands. */
  private List<Step> steps(boolean buildsDetour) {
    boolean removes = !change.oldIds().isEmpty();
    if (removes && buildsDetour) {
      buildDetour();
    }
    List<Replacement> networks = change.networks();

    networks.forEach(this::disconnect);
    if (removes) {
      detachServices();
    }
    networks.forEach(this::remove);
    create(change.first());
    steps.addAll(IngressProcedure.join(change));
    networks.stream().skip(1).forEach(this::create);
    // Containers go before tasks, since a task might be given a container's fixed address.
    connect();
    attachServices();
    steps.addAll(IngressProcedure.check(change));
    removeDetour();
    restoreServices();
    verify();
    return steps;
  }

  /**
   * Runs the procedure towards the old networks. Returns empty if they and their containers are
   * unchanged. {@code now} reads a network's present state.
   */
  static Optional<PlannedChange> undo(
      PlannedChange planned,
      NetworkChange change,
      Function<NetworkRef, Optional<NetworkCopy>> now) {
    List<Replacement> targets = new ArrayList<>();
    List<Replacement> reversals = new ArrayList<>();
    Set<NetworkRef> existing = new HashSet<>();
    // A journal on another host is removed only when that host runs a step.
    boolean isIntact =
        planned.resumes().isEmpty() && planned.host().isEmpty() && !change.isReliedOn();
    for (Replacement replacement : change.networks()) {
      Optional<NetworkCopy> present = now.apply(replacement.network());
      present.ifPresent(unused -> existing.add(replacement.network()));
      NetworkTransition back = replacement.transition().turnedBack(present);
      // The undo must also disconnect the containers that the change was to connect.
      List<SavedContainer> known = new ArrayList<>(replacement.before());
      replacement.after().stream()
          .filter(each -> !each.isAmong(replacement.before()))
          .forEach(known::add);
      isIntact &=
          known.isEmpty()
              && present.map(NetworkCopy::id).orElse("").equals(replacement.transition().oldId());
      targets.add(replacement.with(back, replacement.before()));
      reversals.add(
          new Replacement(
              replacement.network(), replacement.recreates(), back, known, replacement.before()));
    }
    List<Step> steps =
        new NetworkProcedure(change.with(reversals), existing::contains, true).steps(false);
    return isIntact ? Optional.empty() : Optional.of(planned.with(change.with(targets), steps));
  }

  private void buildDetour() {
    steps.addAll(DetourProcedure.prepare(change));
    List<String> inHalves = change.serviceNames(change::movesInHalves);
    if (!inHalves.isEmpty()) {
      add(
          new DetachServices(true),
          "Restart half of the tasks of "
              + Words.some("service", inHalves)
              + ", on a temporary overlay and without published ports",
          inHalves);
    }
    steps.addAll(DetourProcedure.switchToRelay(change));
  }

  /** The last tasks restart, and the old ones stop, while the relay is removed. */
  private void removeDetour() {
    steps.addAll(DetourProcedure.switchToMesh(change));
    List<String> inHalves = change.serviceNames(change::movesInHalves);
    if (!inHalves.isEmpty()) {
      add(
          new AttachServices(true),
          "Restart the other half of the tasks of " + Words.some("service", inHalves),
          inHalves);
    }
    steps.addAll(DetourProcedure.removeRelay(change));
    if (change.redirect().isPresent()) {
      add(new AwaitTasks(true), "Wait until the last tasks are replaced", List.of());
    }
    steps.addAll(DetourProcedure.tidyUp(change));
  }

  private void disconnect(Replacement replacement) {
    List<SavedContainer> leaving = ContainerMoves.leaving(replacement, isMidway);
    if (exists.test(replacement.network()) && !leaving.isEmpty()) {
      String names = Words.named("container", SavedContainer.names(leaving));
      String text = "Disconnect " + names + " from " + replacement.network();
      List<String> running =
          SavedContainer.names(leaving.stream().filter(SavedContainer::isUp).toList());
      StepKind kind = new DisconnectContainers(replacement.network(), leaving);
      steps.add(new Step(kind, locationOf(leaving), text, running));
    }
  }

  private void detachServices() {
    if (!change.services().isEmpty()) {
      List<String> slow =
          change.services().stream().filter(SavedService::isSlow).map(SavedService::name).toList();
      if (change.strategy() == Strategy.STOP
          && !slow.isEmpty()
          && slow.size() < change.services().size()) {
        add(
            new StopSlowServices(),
            "Stop "
                + Words.named("service", slow)
                + " first, so that a long grace period does not lengthen the others' outage",
            slow);
      }
      String loss =
          isIngressAlone() ? "withdraw their published ports" : "take them off " + change.title();
      add(
          new DetachServices(false),
          RestartMethod.of(change.strategy()).describeLeaving(services(), loss),
          change.serviceNames());
    }
    if (change.isReliedOn()) {
      add(new AwaitDetached(), "Wait until no task is left on " + change.title(), List.of());
      // A node tries its teardown only once, so nothing may still be attached.
      steps.add(
          Step.onEveryNode(
              new AwaitReleased(), "Check on each node that nothing is still attached"));
    }
  }

  private void remove(Replacement replacement) {
    if (replacement.transition().removes()) {
      add(
          new RemoveNetwork(replacement.network(), replacement.transition().oldId()),
          "Remove " + replacement.network(),
          List.of());
    }
  }

  private boolean creates(Replacement replacement) {
    return replacement.transition().removes() || !exists.test(replacement.network());
  }

  private void create(Replacement replacement) {
    if (replacement.transition().to().isPresent() && creates(replacement)) {
      NetworkSpec wanted = replacement.transition().to().get();
      String kind = wanted.ingress() ? "the ingress network " : "network ";
      String place =
          replacement.network().hostname().isEmpty()
              ? ""
              : " on " + replacement.network().hostname();
      String text = "Create " + kind + wanted.brief() + " with driver " + wanted.driver() + place;
      add(new CreateNetwork(replacement.network(), wanted), text, List.of());
    }
  }

  /**
   * Docker connects a container to nothing while its node lacks the network that it was created on,
   * and a node has an overlay only while something there is on it. So that network goes first.
   */
  private void connect() {
    Set<String> onEarlier = new HashSet<>();
    Map<Replacement, List<SavedContainer>> rest = new LinkedHashMap<>();
    for (Replacement replacement : change.networks()) {
      Map<Boolean, List<SavedContainer>> goFirst =
          replacement.after().stream()
              .filter(
                  each -> creates(replacement) || isMidway || !each.isAmong(replacement.before()))
              .collect(
                  Collectors.partitioningBy(
                      each -> each.wasCreatedOnIt() && onEarlier.contains(each.id())));
      connect(replacement, goFirst.getOrDefault(true, List.of()));
      rest.put(replacement, goFirst.getOrDefault(false, List.of()));
      replacement.after().forEach(each -> onEarlier.add(each.id()));
    }
    rest.forEach(this::connect);
  }

  private void connect(Replacement replacement, List<SavedContainer> arriving) {
    if (replacement.transition().to().isPresent() && !arriving.isEmpty()) {
      String names = Words.named("container", SavedContainer.names(arriving));
      String text = "Connect " + names + " to " + replacement.network();
      StepKind kind = new ConnectContainers(replacement.network(), arriving);
      steps.add(new Step(kind, locationOf(arriving), text, List.of()));
    }
  }

  private void attachServices() {
    if (!change.services().isEmpty() && change.first().transition().to().isPresent()) {
      String gain =
          isIngressAlone()
              ? "published ports"
              : change.hasIngress() ? "ports and aliases" : "aliases";
      add(
          new AttachServices(false),
          RestartMethod.of(change.strategy()).describeEntering(services(), "with the same " + gain),
          change.strategy() == Strategy.STOP ? List.of() : change.serviceNames());
      steps.addAll(DetourProcedure.firstTasks(change));
      add(new AwaitTasks(false), "Wait until their tasks run", List.of());
    }
  }

  private void restoreServices() {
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
      add(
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
  }

  private void verify() {
    boolean isElsewhere =
        !change.first().network().hostname().isEmpty()
            || locationOf(change.first().after()) == Step.Location.EVERY_NODE;
    if (change.isReliedOn() || isMidway || (isElsewhere && !steps.isEmpty())) {
      add(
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

  private void add(StepKind kind, String description, List<String> interrupts) {
    steps.add(new Step(kind, locationOf(List.of()), description, interrupts));
  }
}

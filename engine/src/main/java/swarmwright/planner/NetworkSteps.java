package swarmwright.planner;

import java.util.ArrayList;
import java.util.List;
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
import swarmwright.plan.SavedContainer;
import swarmwright.plan.SavedService;
import swarmwright.plan.Step;
import swarmwright.plan.Strategy;
import swarmwright.plan.Swap;
import swarmwright.protocol.Words;

/**
 * The steps that take a network from where it stands to its change's aim. Starting, resuming and
 * undoing are this one computation.
 */
public final class NetworkSteps {
  private final NetworkChange change;
  private final List<Step> steps = new ArrayList<>();

  private NetworkSteps(NetworkChange change) {
    this.change = change;
  }

  /**
   * Lists the steps.
   *
   * @param exists whether there is such a network now
   * @param isMidway whether a run has been at work on it, so that any container may be on or off
   */
  public static List<Step> of(NetworkChange change, boolean exists, boolean isMidway) {
    NetworkSteps plan = new NetworkSteps(change);
    Swap swap = change.swap();
    List<SavedContainer> leaving = ContainerMoves.leaving(change, isMidway);
    if (exists && !leaving.isEmpty()) {
      plan.here(
          new DisconnectContainers(leaving),
          "Disconnect "
              + Words.named("container", SavedContainer.names(leaving))
              + " from "
              + change.network(),
          SavedContainer.names(leaving.stream().filter(SavedContainer::isUp).toList()));
    }
    if (swap.removes()) {
      plan.takeDown(swap.doomedId());
    }
    swap.to().ifPresent(wanted -> plan.bringUp(wanted, swap.removes() || !exists, isMidway));
    if (change.network().isIngress()) {
      plan.steps.add(
          Step.onEveryNode(
              new AwaitMesh(),
              swap.to().filter(NetworkSpec::ingress).isPresent()
                  ? "Check on each node that it holds the ingress network"
                  : "Check on each node that it has no ingress network"));
    }
    if (!change.services().isEmpty()) {
      plan.here(
          new SettleServices(),
          "Give the services their own settings back, and make \"docker service rollback\""
              + " harmless; this restarts nothing",
          List.of());
    }
    if (change.isReliedOn() || isMidway) {
      plan.here(
          new VerifyNetwork(),
          change.network().isIngress()
              ? "Verify every node"
              : "Verify " + change.network() + " and what uses it",
          List.of());
    }
    return plan.steps;
  }

  private void takeDown(String id) {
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
      here(
          new DetachServices(id),
          Handover.of(change.strategy())
              .describeLeaving(
                  services(),
                  change.network().isIngress()
                      ? "withdraw their published ports"
                      : "take them off " + change.network()),
          change.serviceNames());
    }
    if (change.isReliedOn()) {
      here(new AwaitDetached(id), "Wait until no task is left on " + change.network(), List.of());
      // A node tries its teardown only once, so nothing may still be attached.
      steps.add(
          Step.onEveryNode(
              new AwaitReleased(id), "Check on each node that nothing is attached to it"));
    }
    here(new RemoveNetwork(id), "Remove " + change.network(), List.of());
  }

  private void bringUp(NetworkSpec wanted, boolean creates, boolean isMidway) {
    if (creates) {
      here(
          new CreateNetwork(wanted),
          "Create "
              + (wanted.ingress() ? "the ingress " : "")
              + "network "
              + wanted.brief()
              + " with driver "
              + wanted.driver(),
          List.of());
    }
    if (wanted.ingress() && change.network().isIngress()) {
      here(
          new JoinMesh(),
          "Make the nodes join the ingress network, by touching a node label",
          List.of());
    }
    List<SavedContainer> arriving =
        change.after().stream()
            .filter(each -> creates || isMidway || !each.isAmong(change.before()))
            .toList();
    // Before any task, which might be given a container's fixed address.
    if (!arriving.isEmpty()) {
      here(
          new ConnectContainers(arriving),
          "Connect "
              + Words.named("container", SavedContainer.names(arriving))
              + " to "
              + change.network(),
          List.of());
    }
    if (!change.services().isEmpty()) {
      here(
          new AttachServices(),
          Handover.of(change.strategy())
              .describeEntering(
                  services(),
                  wanted.ingress() ? "with the same published ports" : "with the same aliases"),
          change.strategy() == Strategy.ROLLING ? change.serviceNames() : List.of());
      here(new AwaitTasks(), "Wait until their tasks run", List.of());
    }
  }

  private String services() {
    return Words.named("service", change.serviceNames());
  }

  private void here(Act act, String description, List<String> interrupts) {
    steps.add(
        new Step(
            act,
            change.takesLock() ? Step.Location.MANAGER : Step.Location.NODE,
            description,
            interrupts));
  }
}

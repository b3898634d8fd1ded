package swarmwright.network;

import static swarmwright.protocol.ErrorCode.INCOMPLETE;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.ingress.MeshSteps;
import swarmwright.ingress.SandboxCheck;
import swarmwright.observe.Observer;
import swarmwright.plan.StepContext;
import swarmwright.protocol.Failure;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedContainer;
import swarmwright.services.SavedService;
import swarmwright.services.ServiceUpdates;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/**
 * The last step of a network's change: reads the outcome afresh, and notes how each node was
 * verified.
 */
record NetworkVerification(StepContext context) {
  void verify() {
    NetworkChange change = context.change(NetworkChange.class);
    change.networks().forEach(this::checkNetwork);
    if (change.first().transition().to().isPresent() && !change.services().isEmpty()) {
      checkServices();
    }
    if (change.hasIngress()) {
      checkNodes(change.first());
    }
  }

  private void checkNetwork(Replacement replacement) {
    if (!replacement
        .transition()
        .isMetBy(context.observer().read(replacement.network()).map(NetworkCopy::of))) {
      throw new Failure(
          INCOMPLETE,
          "Somebody else has changed "
              + replacement.network()
              + " during the run, or Docker has ignored a setting");
    }
    for (SavedContainer each : replacement.after()) {
      String key = replacement.network().name() + " " + each.id();
      if (!each.nodeId().isEmpty()
          && context.notes().find(ContainerSteps.CONNECTED, key).isEmpty()) {
        context.shortfall(
            "Node "
                + each.nodeId()
                + " was not reached, so connect its container "
                + each.name()
                + " to "
                + replacement.network()
                + " by hand, with the settings "
                + each.choices().json()
                + ".");
      }
    }
  }

  private void checkNodes(Replacement change) {
    Docker manager = context.manager();
    Map<String, NodeState> reports = context.notes().all(MeshSteps.REPORTS);
    reports.putAll(context.read("the nodes", () -> context.observer().nodes(false)));
    ClusterState cluster =
        context.read(
            "the swarm's state",
            () ->
                Observer.cluster(
                    manager, Observer.Depth.NETWORKS_AND_NODES, manager.nodes().listSettled()));
    context.notes().nodes().clear();
    List<MeshEvidence.Verdict> verdicts = cluster.verdicts(reports);
    for (MeshEvidence.Verdict verdict :
        cluster.usableIngressId().map(id -> witnessed(verdicts, id)).orElse(verdicts)) {
      context.notes().verified(verdict.describe());
      if (verdict.fault().isPresent()) {
        String fault = verdict.fault().get();
        if (verdict.node().isReady() || change.recreates() || change.transition().removes()) {
          context.shortfall("Node " + fault + ". " + remedy(verdict));
        } else {
          context.warn("Node " + fault + ", so it was not verified.");
        }
      }
    }
  }

  /**
   * A node can be a gossip peer before it has its sandbox, so a task checks it. That is not
   * possible on a node that takes no tasks. Only a running task makes up for not being a peer.
   */
  private List<MeshEvidence.Verdict> witnessed(
      List<MeshEvidence.Verdict> verdicts, String ingressId) {
    List<MeshEvidence.Verdict> unseen =
        verdicts.stream()
            .filter(verdict -> !verdict.direct() && verdict.node().takesTasks())
            .toList();
    SandboxCheck check = new SandboxCheck(context);
    Set<String> inUse = unseen.isEmpty() ? Set.of() : check.nodesInUse(ingressId);
    Map<String, Optional<String>> answers =
        check.ask(
            unseen.stream()
                .filter(verdict -> verdict.fault().isEmpty())
                .map(verdict -> verdict.node().id())
                .filter(id -> !inUse.contains(id))
                .collect(Collectors.toSet()));
    List<MeshEvidence.Verdict> better = new ArrayList<>();
    for (MeshEvidence.Verdict verdict : verdicts) {
      Node node = verdict.node();
      Optional<String> fault =
          answers
              .getOrDefault(node.id(), Optional.empty())
              .map(why -> node.name() + " could not set up the ingress network (" + why + ")");
      better.add(
          answers.containsKey(node.id()) || (inUse.contains(node.id()) && unseen.contains(verdict))
              ? new MeshEvidence.Verdict(
                  node,
                  false,
                  fault,
                  "it set up a task on the ingress network, which takes the sandbox")
              : verdict);
    }
    return better;
  }

  private static String remedy(MeshEvidence.Verdict verdict) {
    return verdict.node().isReady() && !verdict.direct()
        ? "It may have kept the deleted network, which only a restart of its daemon clears. Run the"
            + " playbook repair, which reads each node's own daemon."
        : "Once it is up, run swarm_ingress again: it repairs nodes without a restart, or says"
            + " that one is needed.";
  }

  private void checkServices() {
    AttachSteps attachSteps = new AttachSteps(context);
    for (AttachSteps.Gap gap :
        context.read(
            "the tasks", () -> attachSteps.gaps(attachSteps.ingressId(), AttachSteps.Wait.NONE))) {
      context.shortfall(
          "The " + gap.words() + ". Its spec is restored; see \"docker service ps --no-trunc\".");
    }
    ServiceUpdates updates = new ServiceUpdates(context);
    List<Service> services = context.read("the services", updates::all);
    Map<SavedService, Service> found = updates.saved(services);
    for (SavedService saved : context.change(NetworkChange.class).services()) {
      Service service = found.get(saved);
      if (service == null) {
        context.warn("Service " + saved.name() + " was deleted during the run.");
      } else {
        saved.published().stream()
            .filter(port -> service.ports().stream().noneMatch(port::clashesWith))
            .forEach(port -> reportLost(saved.name(), port, services));
      }
    }
  }

  private void reportLost(String service, Port port, List<Service> services) {
    Optional<Service> taker =
        services.stream()
            .filter(other -> AttachSteps.portsOf(other).anyMatch(port::clashesWith))
            .findFirst();
    if (taker.isPresent()) {
      String mapping = port.published() + ":" + port.target() + "/" + port.protocol();
      context.shortfall(
          "Service %s is back without port %s, which service %s took meanwhile."
                  .formatted(service, port, taker.get().name())
              + " Free the port, then run \"docker service update --publish-add %s %s\"."
                  .formatted(mapping, service));
    } else {
      context.warn(
          "Service %s was changed by somebody else during the run, and no longer publishes %s."
              .formatted(service, port));
    }
  }
}

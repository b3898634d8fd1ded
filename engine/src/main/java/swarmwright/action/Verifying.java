package swarmwright.action;

import static swarmwright.protocol.ErrorCode.INCOMPLETE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.MeshEvidence;
import swarmwright.cluster.NetworkCopy;
import swarmwright.cluster.NodeState;
import swarmwright.docker.Docker;
import swarmwright.docker.Node;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.observe.Observer;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Replacement;
import swarmwright.plan.SavedContainer;
import swarmwright.plan.SavedService;
import swarmwright.protocol.Failure;

/**
 * The last step of a network's change: reads the outcome afresh, and notes how each node was
 * verified.
 */
record Verifying(Site site) {
  void verify() {
    NetworkChange change = site.networkChange();
    change.networks().forEach(this::checkNetwork);
    if (change.first().swap().to().isPresent() && !change.services().isEmpty()) {
      checkServices();
    }
    if (change.hasIngress()) {
      checkNodes(change.first());
    }
  }

  private void checkNetwork(Replacement one) {
    if (!one.swap().isMetBy(site.observer().read(one.network()).map(NetworkCopy::of))) {
      throw new Failure(
          INCOMPLETE,
          "Somebody else has changed "
              + one.network()
              + " during the run, or Docker has ignored a setting");
    }
    for (SavedContainer each : one.after()) {
      if (!each.nodeId().isEmpty()
          && !site.notes().connected().contains(one.network().name() + " " + each.id())) {
        site.notes()
            .shortfalls()
            .add(
                "Node "
                    + each.nodeId()
                    + " was not reached, so connect its container "
                    + each.name()
                    + " to "
                    + one.network()
                    + " by hand, with the settings "
                    + each.choices().json()
                    + ".");
      }
    }
  }

  private void checkNodes(Replacement change) {
    Docker manager = site.manager();
    Map<String, NodeState> reports = new HashMap<>(site.notes().reports());
    reports.putAll(site.waiter().read("the nodes", () -> site.observer().nodes(false)));
    ClusterState cluster =
        site.waiter()
            .read(
                "the swarm's state",
                () ->
                    Observer.cluster(
                        manager, Observer.Depth.NETWORKS_AND_NODES, manager.nodes().listSettled()));
    site.notes().nodes().clear();
    for (MeshEvidence.Verdict verdict : witnessed(cluster.verdicts(reports), cluster)) {
      site.notes().verified(verdict.describe());
      verdict
          .fault()
          .ifPresent(
              fault -> {
                if (verdict.node().isReady() || change.recreates() || change.swap().removes()) {
                  site.notes()
                      .shortfalls()
                      .add(
                          "Node "
                              + fault
                              + ". Once it is up, run swarm_ingress again: it repairs nodes without"
                              + " a restart, or says that one is needed.");
                } else {
                  site.warn("Node " + fault + ", so it was not verified.");
                }
              });
    }
  }

  /**
   * A node can be a peer before it has its sandbox. One that takes no tasks can give no better
   * evidence.
   */
  private List<MeshEvidence.Verdict> witnessed(
      List<MeshEvidence.Verdict> verdicts, ClusterState cluster) {
    Set<String> unseen =
        verdicts.stream()
            .filter(verdict -> !verdict.direct() && verdict.node().takesTasks())
            .map(verdict -> verdict.node().id())
            .collect(Collectors.toSet());
    Map<String, Optional<String>> answers =
        cluster.usableIngressId().map(id -> new Witnessing(site).ask(id, unseen)).orElse(Map.of());
    List<MeshEvidence.Verdict> better = new ArrayList<>();
    for (MeshEvidence.Verdict verdict : verdicts) {
      Node node = verdict.node();
      Optional<String> fault =
          answers
              .getOrDefault(node.id(), Optional.empty())
              .map(why -> node.name() + " could not set up the ingress network (" + why + ")");
      better.add(
          answers.containsKey(node.id())
              ? new MeshEvidence.Verdict(
                  node,
                  false,
                  fault,
                  "it set up a task on the ingress network, which takes the sandbox")
              : verdict);
    }
    return better;
  }

  private void checkServices() {
    Attaching attaching = new Attaching(site);
    site.waiter()
        .read("the tasks", () -> attaching.gaps(attaching.ingressId(), false))
        .forEach(
            gap ->
                site.notes()
                    .shortfalls()
                    .add(
                        "The "
                            + gap.words()
                            + ". Its spec is restored; see \"docker service ps --no-trunc\"."));
    ServiceUpdates updates = new ServiceUpdates(site);
    List<Service> all = site.waiter().read("the services", updates::all);
    Map<SavedService, Service> found = updates.saved(all);
    for (SavedService saved : site.networkChange().services()) {
      Service service = found.get(saved);
      if (service == null) {
        site.warn("Service " + saved.name() + " was deleted during the run.");
      } else {
        saved.published().stream()
            .filter(port -> service.ports().stream().noneMatch(port::clashesWith))
            .forEach(port -> reportLost(saved.name(), port, all));
      }
    }
  }

  private void reportLost(String service, Port port, List<Service> all) {
    all.stream()
        .filter(other -> Attaching.portsOf(other).anyMatch(port::clashesWith))
        .findFirst()
        .ifPresentOrElse(
            taker ->
                site.notes()
                    .shortfalls()
                    .add(
                        "Service %s is back without port %s, which service %s took meanwhile. Free the port, then run \"docker service update --publish-add %s:%s/%s %s\"."
                            .formatted(
                                service,
                                port,
                                taker.name(),
                                port.published(),
                                port.target(),
                                port.protocol(),
                                service)),
            () ->
                site.warn(
                    "Service "
                        + service
                        + " was changed by somebody else during the run, and no longer publishes "
                        + port
                        + "."));
  }
}

package swarmwright.member;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.address.Subnet;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.node.LocalNetwork;
import swarmwright.node.MeshEvidence;
import swarmwright.node.MeshNudge;
import swarmwright.node.NodeReport;
import swarmwright.plan.Run;
import swarmwright.plan.Waiter;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** Waits until a node is a member in full: in the right role, Ready and holding the mesh. */
final class Admission {
  /** A new member sets the mesh up by itself. An idle one that missed it never does. */
  private static final Duration UNAIDED = Duration.ofSeconds(3);

  private final Subject subject;
  private final Optional<Docker> managerHost;
  private final Optional<Role> role;

  Admission(Subject subject, Optional<Docker> managerHost, Optional<Role> role) {
    this.subject = subject;
    this.managerHost = managerHost;
    this.role = role;
  }

  void await() {
    Run run = subject.run();
    require(run.waiter().tryUntil(subject.name() + " to be a member", this::membershipFaults));
    Info info = subject.docker().info();
    Optional<Docker> manager = witness(info);
    String mesh =
        subject.args().get(MemberOptions.REQUIRE_MESH)
            ? awaitMesh(info, manager)
            : "its mesh was not checked";
    AddressGuards.advertised(subject.args())
        .filter(wanted -> !Subnet.address(info.nodeAddress()).equals(Optional.of(wanted)))
        .ifPresent(
            wanted ->
                run.result()
                    .warn(
                        subject.name()
                            + " advertises "
                            + info.nodeAddress()
                            + ", not "
                            + wanted
                            + ". Only leaving and joining again changes that."));
    String standing =
        manager.isPresent()
            ? "a manager lists it as a Ready "
            : "no manager was asked; its daemon is an active ";
    run.result()
        .put(
            "nodes",
            List.of(
                MeshEvidence.entry(
                    info.nodeId(),
                    info.hostname(),
                    "direct",
                    standing + Role.of(info) + ", and " + mesh)));
  }

  private Optional<Docker> witness(Info info) {
    return managerHost.or(() -> Optional.of(subject.docker()).filter(unused -> info.isManager()));
  }

  private List<String> membershipFaults() {
    Info info = subject.docker().info();
    if (!info.isActive()) {
      return List.of(
          "its state is "
              + info.state()
              + (info.error().isEmpty() ? "" : " (" + info.error() + ")")
              + ", with managers at "
              + Words.list(info.managers().values()));
    }
    Optional<Docker> manager = witness(info);
    if (role.isPresent() && role.get() != Role.of(info)) {
      return List.of("it is a " + Role.of(info) + ", not a " + role.get());
    }
    if (manager.isEmpty()) {
      return silentManagers(info);
    }
    Optional<Node> record = manager.get().nodes().find(info.nodeId());
    if (record.isEmpty()) {
      return List.of("the swarm has no node " + info.nodeId());
    }
    if (!record.get().isReady()) {
      return List.of(
          "the managers at "
              + Words.list(info.managers().values())
              + " list it as "
              + record.get().state());
    }
    return info.isManager() && !record.get().isReachable()
        ? List.of("the other managers cannot reach it at " + record.get().managerAddress())
        : List.of();
  }

  /** A daemon stays active when it is cut off, so without a manager's word the path is tried. */
  private List<String> silentManagers(Info info) {
    if (!subject.machine().isThisOne()) {
      return List.of();
    }
    List<String> silent = new ArrayList<>();
    for (HostPort manager : HostPort.parseAll(info.managers().values())) {
      Optional<String> why = manager.probe();
      if (why.isEmpty()) {
        return List.of();
      }
      silent.add("it cannot reach the manager at " + why.get());
    }
    return silent;
  }

  private String awaitMesh(Info info, Optional<Docker> manager) {
    Waiter waiter = subject.run().waiter();
    Optional<String> ingress =
        manager.flatMap(
            docker ->
                waiter
                    .read(
                        "the ingress network",
                        () -> docker.networks().inCluster(Network::isIngress))
                    .stream()
                    .map(Network::id)
                    .findFirst());
    if (manager.isPresent() && ingress.isEmpty()) {
      return "the swarm has no ingress network";
    }
    if (manager.isPresent() && !joinsUnaided(info, ingress.get())) {
      if (manager.get().networks().inCluster(Network::isIngress).stream()
          .noneMatch(Network::isAllocated)) {
        throw new Failure(
            MemberCode.NOT_VERIFIED,
            subject.name()
                + " is a member, but cannot hold the mesh: the swarm's ingress network"
                + " was never allocated. Repair it with swarm_ingress.");
      }
      subject.run().result().changed();
      if (subject.run().checkMode()) {
        return "it would be brought into the mesh";
      }
      new MeshNudge(subject.run(), manager.get())
          .until(
              waiter,
              subject.name() + ", which is a member, to join the ingress network",
              () ->
                  NodeReport.of(subject.docker(), info).hasJoined(ingress.get())
                      ? Map.of()
                      : Map.of(info.nodeId(), "it has not; swarm_network_info may say why"));
    }
    List<String> faults =
        waiter.tryUntil(
            subject.name() + " to hold the mesh",
            () -> {
              NodeReport report = NodeReport.of(subject.docker(), info);
              String id =
                  ingress
                      .or(
                          () ->
                              report.networks().stream()
                                  .filter(network -> network.spec().ingress())
                                  .map(LocalNetwork::id)
                                  .findFirst())
                      .orElse("");
              return report.meshFault(id).stream().toList();
            });
    require(
        faults.stream()
            .map(
                fault ->
                    fault
                        + ". The playbook audit names the remedy"
                        + (manager.isEmpty()
                            ? ". Set require_mesh: false if the swarm has no ingress network"
                            : ""))
            .toList());
    return "it holds the ingress network";
  }

  private boolean joinsUnaided(Info info, String ingressId) {
    return subject
        .run()
        .waiter(UNAIDED)
        .tryUntil(
            "the mesh",
            () ->
                NodeReport.of(subject.docker(), info).hasJoined(ingressId)
                    ? List.of()
                    : List.of("it has not joined"))
        .isEmpty();
  }

  private void require(List<String> faults) {
    if (!faults.isEmpty()) {
      throw new Failure(
          MemberCode.NOT_VERIFIED,
          subject.name()
              + " is not a full member after "
              + subject.args().get(Run.WAIT_TIMEOUT).toSeconds()
              + " s: "
              + Words.sentence(String.join("; ", faults))
              + " It was left as it is; run this again once that is mended.");
    }
  }
}

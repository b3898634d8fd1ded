package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.NOT_VERIFIED;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import swarmwright.address.HostPort;
import swarmwright.docker.Info;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.ingress.MeshSteps;
import swarmwright.observe.Machine;
import swarmwright.observe.Waiter;
import swarmwright.plan.StepContext;
import swarmwright.probe.OverlayCheck;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.swarm.MeshEvidence;
import swarmwright.swarm.NodeState;

/** Waits until a node has the right role, is Ready, and has joined the routing mesh. */
record MemberCheck(StepContext context) {
  /** A new member sets the mesh up by itself within this time. */
  private static final Duration UNAIDED = Duration.ofSeconds(3);

  void verifyMember(Optional<Role> role) {
    require(context.tryUntil("the node to be a member", () -> faults(role)));
    note("its mesh was not checked");
  }

  private List<String> faults(Optional<Role> role) {
    Info info = context.node().info();
    String managers = Words.list(info.managers().values());
    if (!info.isActive()) {
      return List.of(
          "its state is "
              + info.state()
              + (info.error().isEmpty() ? "" : " (" + info.error() + ")")
              + ", with managers at "
              + managers);
    }
    if (role.isPresent() && role.get() != Role.of(info)) {
      return List.of("it is a " + Role.of(info) + ", not a " + role.get());
    }
    if (!context.observer().hasManager()) {
      // A daemon stays active when it is cut off. With no manager to ask, test the connection.
      Machine machine = new Machine(context.node(), info);
      List<HostPort> known = HostPort.parseAll(info.managers().values());
      List<String> silent =
          known.stream()
              .map(machine::probe)
              .takeWhile(Optional::isPresent)
              .map(why -> "it cannot reach the manager at " + why.orElseThrow())
              .toList();
      return silent.size() < known.size() ? List.of() : silent;
    }
    Optional<Node> record = context.manager().nodes().find(info.nodeId());
    if (record.filter(Node::isReady).isEmpty()) {
      return List.of(
          record
              .map(node -> "the managers at " + managers + " list it as " + node.state())
              .orElse("the swarm has no node " + info.nodeId()));
    }
    return info.isManager() && !record.get().isReachable()
        ? List.of("the other managers cannot reach it at " + record.get().managerAddress())
        : List.of();
  }

  void mesh() {
    Optional<String> ingressId =
        context.observer().hasManager() ? context.ingressId() : Optional.empty();
    Supplier<Map<String, String>> lacking =
        () -> {
          NodeState node = context.observer().own();
          return ingressId.filter(id -> !node.hasJoined(id)).isEmpty()
              ? Map.of()
              : Map.of(node.id(), "it has not; swarm_network_info may say why");
        };
    Waiter briefly = context.waiter().atMost(UNAIDED);
    if (!briefly.tryUntil("the mesh", () -> List.copyOf(lacking.get().values())).isEmpty()) {
      String goal = "the node, which is a member, to join the ingress network";
      new MeshSteps(context).nudge(context.waiter(), goal, lacking);
    }
  }

  void verifyMesh() {
    boolean hasManager = context.observer().hasManager();
    Supplier<List<Network>> ingress =
        () -> context.manager().networks().inCluster(Network::isIngress);
    if (hasManager && context.read("the ingress network", ingress).isEmpty()) {
      note("the swarm has no ingress network");
      return;
    }
    String advice =
        ". The playbook audit names the remedy"
            + (hasManager ? "" : ". Set require_mesh: false if the swarm has no ingress network");
    List<String> faults = context.tryUntil("the node to hold the mesh", this::meshFaults);
    require(faults.stream().map(fault -> fault + advice).toList());
    note(
        "it holds the ingress network"
            + (new OverlayCheck(context).check() ? ", and packets cross it to other nodes" : ""));
  }

  private List<String> meshFaults() {
    NodeState node = context.observer().own();
    return node.meshFault(context.ingressId().or(() -> Optional.of(""))).stream().toList();
  }

  private void note(String mesh) {
    Info info = context.read("the daemon's state", context.node()::info);
    String source =
        context.observer().hasManager()
            ? "a manager lists it as a Ready "
            : "no manager was asked; its daemon is an active ";
    String evidence = source + Role.of(info) + ", and " + mesh;
    MeshEvidence.How how = MeshEvidence.How.DIRECT;
    context
        .notes()
        .verified(new MeshEvidence.Verified(info.nodeId(), info.hostname(), how, evidence));
  }

  private void require(List<String> faults) {
    if (!faults.isEmpty()) {
      throw new Failure(
          NOT_VERIFIED,
          context.node().info().hostname()
              + " is not a full member after "
              + context.waiter().patience().toSeconds()
              + " s: "
              + Words.sentence(String.join("; ", faults))
              + " It was left as it is; run this again once that is fixed.");
    }
  }
}

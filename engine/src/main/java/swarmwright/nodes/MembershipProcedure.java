package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.HOLDS_SWARM_STATE;
import static swarmwright.protocol.ErrorCode.INVALID_ADDRESS;
import static swarmwright.protocol.ErrorCode.NO_QUORUM;
import static swarmwright.protocol.ErrorCode.SUBNET_OVERLAP;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import swarmwright.address.Claim;
import swarmwright.address.HostPort;
import swarmwright.address.Subnet;
import swarmwright.docker.Info;
import swarmwright.docker.MovedPool;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.network.NodeGuards;
import swarmwright.nodes.NodeStep.DemoteNode;
import swarmwright.nodes.NodeStep.LeaveSwarm;
import swarmwright.nodes.NodeStep.MeshMember;
import swarmwright.nodes.NodeStep.PromoteNode;
import swarmwright.nodes.NodeStep.RetirePredecessors;
import swarmwright.nodes.NodeStep.VerifyMember;
import swarmwright.nodes.NodeStep.VerifyMesh;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Suggestions;
import swarmwright.safety.Accept;
import swarmwright.safety.NodeAffinities;
import swarmwright.safety.SafetyChecks;
import swarmwright.services.Drain;
import swarmwright.swarm.Claims;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.MemberSurvey;
import swarmwright.swarm.Observation;
import swarmwright.swarm.Quorum;
import swarmwright.swarm.Servers;

/**
 * Changes a node's membership. {@link InitPlanner}, {@link JoinPlanner}, {@link RolePlanner} and
 * {@link LeavePlanner} choose which of these steps are needed, and {@link #steps} orders them:
 *
 * <ol>
 *   <li>Drain a node that is to leave.
 *   <li>Promote or demote it.
 *   <li>Remove its record, before its daemon leaves and forgets the node ID.
 *   <li>Leave the swarm, or clear a failed join.
 *   <li>Create a swarm, or join one.
 *   <li>Verify the membership, remove earlier manager records at the same address, and verify the
 *       routing mesh.
 * </ol>
 *
 * <p>A demotion that would cost the quorum is refused. A manager's copy of a swarm is erased only
 * with {@code force}. A node counts as a member only after it has been verified.
 */
public final class MembershipProcedure {
  final Args args;
  final MemberSurvey node;

  /**
   * What the daemon at {@code manager_host} knows, or else the node itself if it is a working
   * manager.
   */
  final Optional<ClusterState> cluster;

  private final Observation observed;
  final Optional<MovedPool> movedPool;
  final boolean hasManagerHost;
  final Duration patience;
  final Obstacles obstacles = new Obstacles();
  private Optional<Drain> drain = Optional.empty();
  private Optional<Step> roleChange = Optional.empty();
  private Optional<Step> recordRemoval = Optional.empty();
  private Optional<Step> departure = Optional.empty();
  private Optional<Step> entry = Optional.empty();
  private final List<Step> checks = new ArrayList<>();

  public MembershipProcedure(
      Args args,
      MemberSurvey node,
      Optional<ClusterState> cluster,
      Optional<MovedPool> movedPool,
      Servers servers,
      boolean hasManagerHost,
      Duration patience) {
    this.observed =
        NodeAffinities.in(
            new Observation(
                node.info(), "", cluster, Map.of(node.node().key(), node.node()), servers),
            Accept.in(args));
    this.patience = patience;
    this.args = args;
    this.node = node;
    this.cluster = cluster;
    this.movedPool = movedPool;
    this.hasManagerHost = hasManagerHost;
  }

  private List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    drain.map(this::drainStep).ifPresent(steps::add);
    roleChange.ifPresent(steps::add);
    recordRemoval.ifPresent(steps::add);
    departure.ifPresent(steps::add);
    entry.ifPresent(steps::add);
    steps.addAll(checks);
    return steps;
  }

  private Step drainStep(Drain saved) {
    String name = cluster.orElseThrow().node(saved.nodeId()).orElseThrow().name();
    return DrainGuards.step(cluster.orElseThrow(), saved.nodeId(), "Drain " + name);
  }

  void drain(Node record) {
    drain = Optional.of(new Drain(record.id(), record.spec(), Map.of(), List.of(), true));
  }

  boolean drains() {
    return drain.isPresent();
  }

  void promote(String id, String name) {
    PoolGuards.checkNewManager(this, id, name);
    roleChange = Optional.of(Step.onManager(new PromoteNode(id), "Promote " + name));
  }

  void removeRecord(Node record) {
    String text = "Remove the record of " + record.name() + " (" + record.id() + ")";
    recordRemoval = Optional.of(Step.onManager(new NodeStep.RemoveNode(record.id(), true), text));
  }

  void enter(NodeStep kind, String description) {
    entry = Optional.of(Step.onNode(kind, description));
  }

  boolean isForced() {
    return args.get(MemberOptions.FORCE);
  }

  List<Node> nodes() {
    return cluster.map(ClusterState::nodes).orElse(List.of());
  }

  void leave(String description) {
    departure = Optional.of(Step.onNode(new LeaveSwarm(true), description));
  }

  /** Clears a join that is pending or has failed. */
  void clearFailedAttempt() {
    Info info = node.info();
    if (!info.isOutsideSwarm()) {
      String state =
          "state " + info.state() + (info.error().isEmpty() ? "" : " (" + info.error() + ")");
      obstacles.addIf(
          node.mayHoldSwarmState() && !isForced(),
          HOLDS_SWARM_STATE,
          node.name()
              + " is in "
              + state
              + ", and may hold a manager's copy of a swarm, which starting afresh would erase."
              + " Repair it, or back up "
              + info.rootDir()
              + "/swarm and set force: true");
      leave("Clear " + state + " on " + node.name());
    }
  }

  void demote(Node record) {
    NodeGuards.checkQuorum(nodes(), record.id(), true, NO_QUORUM, obstacles);
    roleChange =
        Optional.of(Step.onManager(new DemoteNode(record.id()), "Demote " + record.name()));
  }

  /** Docker silently ignores an invalid address. */
  void checkOwnAddresses() {
    for (Option<String> option :
        List.of(
            MemberOptions.ADVERTISE_ADDR,
            MemberOptions.LISTEN_ADDR,
            MemberOptions.DATA_PATH_ADDR)) {
      Optional<String> text = args.find(option);
      if (text.isPresent() && HostPort.parse(text.get()).filter(this::isIpOrInterface).isEmpty()) {
        obstacles.add(
            INVALID_ADDRESS,
            option.name()
                + " "
                + Suggestions.quote(text.get())
                + " is neither an IP address nor an interface of "
                + node.name()
                + ". Docker takes no host name or prefix length here");
      }
    }
  }

  private boolean isIpOrInterface(HostPort address) {
    return address.isIp()
        || node.interfaces().map(names -> names.contains(address.host())).orElse(true);
  }

  /** The IP address that the node is to advertise, if it was given as one. */
  Optional<String> advertised() {
    return args.find(MemberOptions.ADVERTISE_ADDR)
        .flatMap(HostPort::parse)
        .filter(HostPort::isIp)
        .map(HostPort::host);
  }

  /** A new member sets the mesh up by itself. An idle member that has missed it needs a nudge. */
  void verify(Optional<Role> role, boolean isNew) {
    String name = node.name();
    String actual = node.info().nodeAddress();
    if (!isNew && advertised().isPresent() && !advertised().equals(Subnet.address(actual))) {
      obstacles.warn(
          name
              + " advertises "
              + actual
              + ", not "
              + advertised().get()
              + ". Only leaving and joining again changes that.");
    }
    checks.add(Step.onNode(new VerifyMember(role), "Verify that " + name + " is a member"));
    if (role.equals(Optional.of(Role.MANAGER)) && mayHavePredecessors(isNew)) {
      String text = "Demote and remove any earlier manager record at the address of " + name;
      checks.add(Step.onManager(new RetirePredecessors(), text));
    }
    if (args.get(MemberOptions.REQUIRE_MESH)) {
      cluster
          .flatMap(ClusterState::ingress)
          .filter(ingress -> !node.node().hasJoined(ingress.id()))
          .ifPresent(ingress -> checkClash(ingress.spec().subnets(), "Move it with swarm_ingress"));
      Optional<String> ingressId = cluster.flatMap(ClusterState::usableIngressId);
      if (isNew || ingressId.filter(id -> !node.node().hasJoined(id)).isPresent()) {
        String text = "Bring " + name + " into the routing mesh, if it has not joined by itself";
        checks.add(Step.onNode(new MeshMember(), text));
      }
      checks.add(Step.onNode(new VerifyMesh(), "Verify the routing mesh on " + name));
    }
  }

  private boolean mayHavePredecessors(boolean isNew) {
    return isNew
        ? args.get(MemberOptions.STATE) == MemberOptions.State.JOINED
        : roleChange.filter(step -> step.kind() instanceof PromoteNode).isPresent()
            || !Quorum.of(nodes()).predecessorsOf(node.info().nodeId()).isEmpty();
  }

  void checkClash(List<Subnet> ingress, String remedy) {
    if (!args.get(MemberOptions.REQUIRE_MESH)) {
      return;
    }
    node.node()
        .clashWith(ingress)
        .ifPresent(why -> obstacles.add(SUBNET_OVERLAP, why + ". " + remedy));
    // These overlaps only get a warning: the swarm works, and its ingress network can be moved.
    List<Claim> claims = new ArrayList<>(Claims.ofRoutes(node.node()));
    advertised().stream()
        .flatMap(address -> Claims.ofAddress(address, node.name()).stream())
        .forEach(claims::add);
    for (Claim claim : claims) {
      for (Subnet subnet : ingress.stream().filter(claim.subnet()::overlaps).toList()) {
        obstacles.warn(
            "The ingress subnet "
                + subnet
                + " overlaps "
                + claim
                + ", so published ports will not answer clients there. "
                + remedy
                + ".");
      }
    }
  }

  /** Docker starts no swarm under nftables unless a feature is set, which the API does not show. */
  void checkFirewall() {
    if (node.info().usesNftables()) {
      obstacles.warn(
          node.name()
              + " uses the nftables firewall back end. Docker refuses swarm mode with that unless"
              + " daemon.json has the feature swarm-nftables.");
    }
  }

  /** Takes the swarm's lock only if a manager can be asked, and the swarm {@code staysManaged}. */
  Plan plan(String summary, boolean staysManaged) {
    List<Step> steps = steps();
    boolean takesLock =
        staysManaged
            && cluster.isPresent()
            && steps.stream().anyMatch(step -> step.kind().changes());
    List<PlannedChange> changes =
        List.of(PlannedChange.of(new Membership(summary, takesLock, drain), steps));
    if (!isForced()) {
      SafetyChecks.check(
          changes,
          observed,
          planned -> observed.own(),
          List.of(),
          Accept.in(args),
          patience,
          obstacles);
    }
    obstacles.refuseIfAny(summary);
    return new Plan(Fingerprint.NONE, changes, obstacles.warnings(), obstacles.verdicts());
  }
}

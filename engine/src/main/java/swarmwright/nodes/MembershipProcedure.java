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
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.address.Subnet;
import swarmwright.docker.Info;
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
 * The steps and obstacles of a change of membership, as they are gathered, and those that several
 * share.
 */
public final class MembershipProcedure {
  final Args args;
  final MemberSurvey node;

  /**
   * What the daemon at {@code manager_host} knows, or else the node itself if it is a working
   * manager.
   */
  final Optional<ClusterState> cluster;

  private final Observation seen;
  final boolean hasManagerHost;
  final Duration patience;
  final Obstacles obstacles = new Obstacles();
  final List<Step> steps = new ArrayList<>();
  Optional<Drain> drain = Optional.empty();

  public MembershipProcedure(
      Args args,
      MemberSurvey node,
      Optional<ClusterState> cluster,
      Servers servers,
      boolean hasManagerHost,
      Duration patience) {
    this.seen =
        NodeAffinities.in(
            new Observation(
                node.info(), "", cluster, Map.of(node.node().key(), node.node()), servers),
            Accept.in(args));
    this.patience = patience;
    this.args = args;
    this.node = node;
    this.cluster = cluster;
    this.hasManagerHost = hasManagerHost;
  }

  boolean isForced() {
    return args.get(MemberOptions.FORCE);
  }

  List<Node> nodes() {
    return cluster.map(ClusterState::nodes).orElse(List.of());
  }

  void leave(String description) {
    steps.add(Step.onNode(new LeaveSwarm(true), description));
  }

  /** What it takes to start afresh from a join that is pending or has failed. */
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
              + " Mend it, or back up "
              + info.rootDir()
              + "/swarm and set force: true");
      leave("Clear " + state + " on " + node.name());
    }
  }

  void demote(Node record) {
    NodeGuards.checkQuorum(nodes(), record.id(), true, NO_QUORUM, obstacles);
    steps.add(Step.onManager(new DemoteNode(record.id()), "Demote " + record.name()));
  }

  /** Docker drops a bad address without a word. */
  void checkOwnAddresses() {
    for (Option<String> option :
        List.of(
            MemberOptions.ADVERTISE_ADDR,
            MemberOptions.LISTEN_ADDR,
            MemberOptions.DATA_PATH_ADDR)) {
      args.find(option)
          .ifPresent(
              text ->
                  obstacles.addIf(
                      HostPort.parse(text)
                          .filter(
                              address ->
                                  address.isIp()
                                      || node.interfaces()
                                          .map(names -> names.contains(address.host()))
                                          .orElse(true))
                          .isEmpty(),
                      INVALID_ADDRESS,
                      option.name()
                          + " "
                          + Suggestions.quote(text)
                          + " is neither an IP address nor an interface of "
                          + node.name()
                          + ". Docker takes no host name or prefix length here"));
    }
  }

  /** The IP address that the node is to advertise, if it was given as one. */
  Optional<String> advertised() {
    return args.find(MemberOptions.ADVERTISE_ADDR)
        .flatMap(HostPort::parse)
        .filter(HostPort::isIp)
        .map(HostPort::host);
  }

  /**
   * A member that {@code isNew} sets the mesh up by itself. An idle one that missed it never does.
   */
  void verify(Optional<Role> role, boolean isNew) {
    advertised()
        .filter(
            wanted ->
                !isNew && !Subnet.address(node.info().nodeAddress()).equals(Optional.of(wanted)))
        .ifPresent(
            wanted ->
                obstacles.warn(
                    node.name()
                        + " advertises "
                        + node.info().nodeAddress()
                        + ", not "
                        + wanted
                        + ". Only leaving and joining again changes that."));
    steps.add(Step.onNode(new VerifyMember(role), "Verify that " + node.name() + " is a member"));
    if (role.equals(Optional.of(Role.MANAGER))
        && (isNew
            ? args.get(MemberOptions.STATE) == MemberOptions.State.JOINED
            : steps.stream().anyMatch(step -> step.kind() instanceof PromoteNode)
                || !Quorum.of(nodes()).predecessorsOf(node.info().nodeId()).isEmpty())) {
      steps.add(
          Step.onManager(
              new RetirePredecessors(),
              "Demote and remove any earlier manager record at the address of " + node.name()));
    }
    if (args.get(MemberOptions.REQUIRE_MESH)) {
      cluster
          .flatMap(ClusterState::ingress)
          .filter(ingress -> !node.node().hasJoined(ingress.id()))
          .ifPresent(ingress -> checkClash(ingress.spec().subnets(), "Move it with swarm_ingress"));
      if (isNew
          || cluster
              .flatMap(ClusterState::usableIngressId)
              .filter(id -> !node.node().hasJoined(id))
              .isPresent()) {
        steps.add(
            Step.onNode(
                new MeshMember(),
                "Bring " + node.name() + " into the routing mesh, if it has not joined by itself"));
      }
      steps.add(Step.onNode(new VerifyMesh(), "Verify the routing mesh on " + node.name()));
    }
  }

  void checkClash(List<Subnet> ingress, String remedy) {
    node.node()
        .clashWith(ingress)
        .filter(unused -> args.get(MemberOptions.REQUIRE_MESH))
        .ifPresent(why -> obstacles.add(SUBNET_OVERLAP, why + ". " + remedy));
    // Docker forms such a swarm, and its ingress network can be moved afterwards.
    Stream.concat(
            Claims.ofRoutes(node.node()).stream(),
            advertised().stream()
                .flatMap(address -> Claims.ofAddress(address, node.name()).stream()))
        .filter(unused -> args.get(MemberOptions.REQUIRE_MESH))
        .forEach(
            claim ->
                ingress.stream()
                    .filter(claim.subnet()::overlaps)
                    .forEach(
                        subnet ->
                            obstacles.warn(
                                "The ingress subnet "
                                    + subnet
                                    + " overlaps "
                                    + claim
                                    + ", so published ports will not answer clients there. "
                                    + remedy
                                    + ".")));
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

  /**
   * The swarm's lock is taken only if a manager of that swarm, which {@code staysManaged}, can be
   * asked.
   */
  Plan plan(String summary, boolean staysManaged) {

    boolean takesLock =
        staysManaged
            && cluster.isPresent()
            && steps.stream().anyMatch(step -> step.kind().changes());
    List<PlannedChange> parts =
        List.of(PlannedChange.of(new Membership(summary, takesLock, drain), steps));
    if (!isForced()) {
      SafetyChecks.check(
          parts, seen, part -> seen.own(), List.of(), Accept.in(args), patience, obstacles);
    }
    obstacles.refuseIfAny(summary);
    return new Plan(Fingerprint.NONE, parts, obstacles.warnings(), obstacles.verdicts());
  }
}

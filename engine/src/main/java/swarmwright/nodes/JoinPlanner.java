package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.ADDRESS_TAKEN;
import static swarmwright.protocol.ErrorCode.INVALID_ADDRESS;
import static swarmwright.protocol.ErrorCode.INVALID_TOKEN;
import static swarmwright.protocol.ErrorCode.JOIN_FAILED;
import static swarmwright.protocol.ErrorCode.OTHER_SWARM;
import static swarmwright.protocol.ErrorCode.WRONG_ROLE;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import swarmwright.address.HostPort;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.docker.Role;
import swarmwright.docker.Swarm;
import swarmwright.docker.SwarmState;
import swarmwright.nodes.NodeStep.JoinSwarm;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.protocol.Args;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;
import swarmwright.swarm.JoinToken;
import swarmwright.swarm.MemberSurvey;

/** Plans {@code state: joined}, from whatever state the node is in. */
public final class JoinPlanner {
  private final MembershipProcedure procedure;
  private final MemberSurvey node;
  private final Info info;
  private final Obstacles obstacles;
  private final Optional<Role> requestedRole;

  public JoinPlanner(MembershipProcedure procedure) {
    this.procedure = procedure;
    this.node = procedure.node;
    this.info = node.info();
    this.obstacles = procedure.obstacles;
    this.requestedRole = procedure.args.find(MemberOptions.ROLE);
  }

  /** The managers to try: those that are given, or else those that {@code manager_host} knows. */
  public static List<HostPort> remotes(Args args, List<Node> nodes) {
    List<String> given = args.get(MemberOptions.REMOTE_ADDRS);
    return HostPort.parseAll(
        given.isEmpty()
            ? nodes.stream().filter(Node::isReachable).map(Node::managerAddress).toList()
            : given);
  }

  public Plan plan() {
    String summary = "join " + node.name() + " to the swarm";
    for (String text : procedure.args.get(MemberOptions.REMOTE_ADDRS)) {
      obstacles.addIf(
          HostPort.parse(text).isEmpty(),
          INVALID_ADDRESS,
          Suggestions.quote(text) + " in remote_addrs is not HOST or HOST:PORT");
    }
    Optional<JoinToken> token = procedure.args.find(MemberOptions.JOIN_TOKEN).map(JoinToken::new);
    obstacles.addIf(
        token.filter(each -> !each.isWellFormed()).isPresent(),
        INVALID_TOKEN,
        "join_token is not a join token. Give just what docker swarm join-token --quiet prints");
    obstacles.refuseIfAny(summary);

    boolean belongs = node.wasAdmitted() && isInWantedSwarm();
    boolean stays =
        belongs
            && (!procedure.hasManagerHost
                || procedure.nodes().stream().anyMatch(each -> each.id().equals(info.nodeId())));
    Optional<Role> role = requestedRole.or(node::granted);
    if (stays) {
      role.filter(wanted -> info.isActive() && wanted != Role.of(info)).ifPresent(this::changeRole);
    } else {
      leaveFirst(belongs);
      obstacles.addIf(
          procedure.hasManagerHost && token.isPresent() && node.granted().isEmpty(),
          INVALID_TOKEN,
          "join_token is not a current token of the swarm at manager_host");
      Optional<Role> granted = node.granted();
      if (granted.isPresent() && !granted.equals(role)) {
        obstacles.add(
            WRONG_ROLE,
            "join_token admits a " + granted.get() + ", and role asks for a " + role.orElseThrow());
      }
      join(role.orElse(Role.WORKER));
    }
    procedure.verify(role, !stays);
    return procedure.plan(summary, stays || procedure.hasManagerHost);
  }

  /**
   * Compares addresses only as a last resort, since a new swarm may reuse an old one's. With no
   * manager_host and no join_token, the node's present swarm is the one that is wanted.
   */
  private boolean isInWantedSwarm() {
    if (procedure.hasManagerHost) {
      return node.followsAnyOf(procedure.nodes());
    }
    if (procedure.args.find(MemberOptions.JOIN_TOKEN).isEmpty()) {
      return true;
    }
    List<String> remotes = node.resolved().values().stream().flatMap(Collection::stream).toList();
    List<HostPort> known = HostPort.parseAll(info.managers().values());
    return node.isTokensSwarm()
        .orElse(known.stream().map(HostPort::host).anyMatch(remotes::contains));
  }

  private void changeRole(Role wanted) {
    Optional<Node> record = procedure.cluster.flatMap(cluster -> cluster.node(info.nodeId()));
    if (requestedRole.isEmpty() || record.isEmpty()) {
      obstacles.add(
          WRONG_ROLE,
          node.name()
              + " is already a "
              + Role.of(info)
              + " of this swarm, not a "
              + wanted
              + ". Set role and manager_host to change that, or run docker node "
              + (wanted == Role.MANAGER ? "promote " : "demote ")
              + info.nodeId()
              + " on a manager");
    } else if (wanted == Role.MANAGER) {
      procedure.promote(info.nodeId(), node.name());
    } else {
      procedure.demote(record.get());
    }
  }

  private void leaveFirst(boolean wasRemoved) {
    if (!node.wasAdmitted()) {
      procedure.clearFailedAttempt();
    } else if (wasRemoved) {
      procedure.leave(
          "Drop the identity of " + node.name() + ", whose record the swarm has removed");
    } else if (procedure.isForced() && (!info.isManager() || info.managers().size() <= 1)) {
      procedure.leave("Leave the other swarm");
    } else {
      obstacles.add(
          OTHER_SWARM,
          node.name()
              + " is a "
              + Role.of(info)
              + " of another swarm, at "
              + Words.list(info.managers().values())
              + (procedure.hasManagerHost
                  ? ""
                  : " (or join_token dates from before a rotation of the swarm's CA)")
              + ". Use state: left first. A worker or a sole manager can also be moved with force:"
              + " true");
    }
  }

  private void join(Role role) {
    procedure.checkOwnAddresses();
    procedure.checkFirewall();
    if (role == Role.MANAGER && procedure.hasManagerHost) {
      PoolGuards.checkNewManager(procedure, "", node.name());
    }
    procedure.advertised().ifPresent(address -> checkNotTaken(address, role));
    // Docker would wait 20 s for each address that accepts no connection.
    List<HostPort> remotes =
        node.resolved().keySet().stream()
            .filter(remote -> !node.unreachable().containsKey(remote))
            .toList();
    obstacles.addIf(
        obstacles.isEmpty() && remotes.isEmpty(),
        JOIN_FAILED,
        account(node.unreachable().values(), node.name())
            + (info.state() == SwarmState.PENDING
                ? " Its earlier join is still pending, which is not membership."
                : ""));
    node.unreachable()
        .values()
        .forEach(why -> obstacles.warn("Could not join through " + Words.sentence(why)));
    Swarm.Addresses addresses = MemberOptions.addresses(procedure.args);
    procedure.enter(
        new JoinSwarm(remotes, addresses, procedure.args.get(MemberOptions.AVAILABILITY), role),
        "Join " + node.name() + " to the swarm at " + Words.list(remotes));
  }

  /**
   * A second raft member at one address is sent the first one's messages, which can cost quorum.
   */
  private void checkNotTaken(String address, Role role) {
    Optional<String> owner = ownerOf(address, role);
    if (owner.isPresent()) {
      obstacles.add(
          ADDRESS_TAKEN,
          "advertise_addr %s is the address of %s. Give this node's own address"
              .formatted(address, owner.get()));
    }
  }

  private Optional<String> ownerOf(String address, Role role) {
    for (Node other : procedure.nodes()) {
      boolean clashes =
          other.isReachable() || (role == Role.MANAGER && !other.hostname().equals(node.name()));
      Optional<String> host = HostPort.parse(other.managerAddress()).map(HostPort::host);
      if (procedure.hasManagerHost && clashes && host.equals(Optional.of(address))) {
        String note = other.isReachable() ? "" : ", which is gone (swarm_prune removes its record)";
        return Optional.of("manager " + other.name() + note);
      }
    }
    return node.resolved().entrySet().stream()
        .filter(remote -> remote.getValue().contains(address))
        .map(remote -> "the manager to be joined, " + remote.getKey())
        .findFirst();
  }

  public static String account(Collection<String> failures, String hostname) {
    return "Tried "
        + Words.sentence(String.join("; ", failures))
        + " Check that a manager listens there, that the token is its own, and that no firewall"
        + " blocks the port from "
        + hostname
        + ".";
  }
}

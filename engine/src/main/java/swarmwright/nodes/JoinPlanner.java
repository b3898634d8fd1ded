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
import swarmwright.docker.SwarmState;
import swarmwright.nodes.NodeStep.JoinSwarm;
import swarmwright.nodes.NodeStep.PromoteNode;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Plan;
import swarmwright.plan.Step;
import swarmwright.protocol.Args;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;
import swarmwright.swarm.JoinToken;
import swarmwright.swarm.MemberSurvey;

/** Plans {@code state: joined}, from whatever state the node is in. */
public final class JoinPlanner {
  private final MembershipProcedure proposal;
  private final MemberSurvey node;
  private final Info info;
  private final Obstacles obstacles;
  private final Optional<Role> asked;

  public JoinPlanner(MembershipProcedure proposal) {
    this.proposal = proposal;
    this.node = proposal.node;
    this.info = node.info();
    this.obstacles = proposal.obstacles;
    this.asked = proposal.args.find(MemberOptions.ROLE);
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
    proposal
        .args
        .get(MemberOptions.REMOTE_ADDRS)
        .forEach(
            text ->
                obstacles.addIf(
                    HostPort.parse(text).isEmpty(),
                    INVALID_ADDRESS,
                    Suggestions.quote(text) + " in remote_addrs is not HOST or HOST:PORT"));
    Optional<JoinToken> token = proposal.args.find(MemberOptions.JOIN_TOKEN).map(JoinToken::new);
    obstacles.addIf(
        token.filter(each -> !each.isWellFormed()).isPresent(),
        INVALID_TOKEN,
        "join_token is not a join token. Give just what docker swarm join-token --quiet prints");
    obstacles.refuseIfAny(summary);

    boolean belongs = node.wasAdmitted() && isInWantedSwarm();
    boolean stays =
        belongs
            && (!proposal.hasManagerHost
                || proposal.nodes().stream().anyMatch(each -> each.id().equals(info.nodeId())));
    Optional<Role> role = asked.or(node::granted);
    if (stays) {
      role.filter(wanted -> info.isActive() && wanted != Role.of(info)).ifPresent(this::changeRole);
    } else {
      makeWay(belongs);
      obstacles.addIf(
          proposal.hasManagerHost && token.isPresent() && node.granted().isEmpty(),
          INVALID_TOKEN,
          "join_token is not a current token of the swarm at manager_host");
      node.granted()
          .filter(granted -> !role.equals(node.granted()))
          .ifPresent(
              granted ->
                  obstacles.add(
                      WRONG_ROLE,
                      "join_token admits a "
                          + granted
                          + ", and role asks for a "
                          + role.orElseThrow()));
      join(role.orElse(Role.WORKER));
    }
    proposal.verify(role, !stays);
    return proposal.plan(summary, stays || proposal.hasManagerHost);
  }

  /**
   * By the best evidence there is: a swarm that was made anew may have the old one's addresses. A
   * member that is given no other means its own.
   */
  private boolean isInWantedSwarm() {
    if (proposal.hasManagerHost) {
      return node.followsAnyOf(proposal.nodes());
    }
    if (proposal.args.find(MemberOptions.JOIN_TOKEN).isEmpty()) {
      return true;
    }
    return node.isTokensSwarm()
        .orElseGet(
            () ->
                HostPort.parseAll(info.managers().values()).stream()
                    .anyMatch(
                        known ->
                            node.resolved().values().stream()
                                .anyMatch(addresses -> addresses.contains(known.host()))));
  }

  private void changeRole(Role wanted) {
    Optional<Node> record = proposal.cluster.flatMap(cluster -> cluster.node(info.nodeId()));
    if (asked.isEmpty() || record.isEmpty()) {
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
      proposal.steps.add(Step.onManager(new PromoteNode(info.nodeId()), "Promote " + node.name()));
    } else {
      proposal.demote(record.get());
    }
  }

  private void makeWay(boolean wasRemoved) {
    if (!node.wasAdmitted()) {
      proposal.clearFailedAttempt();
    } else if (wasRemoved) {
      proposal.leave(
          "Drop the identity of " + node.name() + ", whose record the swarm has removed");
    } else if (proposal.isForced() && (!info.isManager() || info.managers().size() <= 1)) {
      proposal.leave("Leave the other swarm");
    } else {
      obstacles.add(
          OTHER_SWARM,
          node.name()
              + " is a "
              + Role.of(info)
              + " of another swarm, at "
              + Words.list(info.managers().values())
              + (proposal.hasManagerHost
                  ? ""
                  : " (or join_token dates from before a rotation of the swarm's CA)")
              + ". Use state: left first. A worker or a sole manager can also be moved with force:"
              + " true");
    }
  }

  private void join(Role role) {
    proposal.checkOwnAddresses();
    proposal.checkFirewall();
    proposal.advertised().ifPresent(address -> checkNotTaken(address, role));
    // An address that takes no connection would cost Docker 20 s.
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
    proposal.steps.add(
        Step.onNode(
            new JoinSwarm(
                remotes,
                MemberOptions.addresses(proposal.args),
                proposal.args.get(MemberOptions.AVAILABILITY),
                role),
            "Join " + node.name() + " to the swarm at " + Words.list(remotes)));
  }

  /**
   * A second raft member at one address is sent the first one's messages, which can cost quorum.
   */
  private void checkNotTaken(String address, Role role) {
    proposal.nodes().stream()
        .filter(
            each ->
                proposal.hasManagerHost
                    && (each.isReachable()
                        || (role == Role.MANAGER && !each.hostname().equals(node.name()))))
        .filter(
            each ->
                HostPort.parse(each.managerAddress())
                    .filter(own -> own.host().equals(address))
                    .isPresent())
        .map(
            each ->
                "manager "
                    + each.name()
                    + (each.isReachable()
                        ? ""
                        : ", which is gone (swarm_prune removes its record)"))
        .findFirst()
        .or(
            () ->
                node.resolved().entrySet().stream()
                    .filter(remote -> remote.getValue().contains(address))
                    .map(remote -> "the manager to be joined, " + remote.getKey())
                    .findFirst())
        .ifPresent(
            owner ->
                obstacles.add(
                    ADDRESS_TAKEN,
                    "advertise_addr "
                        + address
                        + " is the address of "
                        + owner
                        + ". Give this node's own address"));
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

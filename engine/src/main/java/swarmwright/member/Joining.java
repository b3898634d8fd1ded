package swarmwright.member;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import swarmwright.docker.Docker;
import swarmwright.docker.Info;
import swarmwright.docker.Node;
import swarmwright.docker.Swarm;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Step;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;
import swarmwright.protocol.RequestCode;
import swarmwright.protocol.Spelling;

/** Plans {@code state: joined}, from whatever state the node is in. */
final class Joining {
  private final Subject subject;
  private final Optional<JoinToken> token;
  private final List<Node> nodes;
  private final List<HostPort> remotes;
  private final Obstacles obstacles = new Obstacles();
  private final List<Step<Subject>> steps = new ArrayList<>();

  Joining(Subject subject) {
    this.subject = subject;
    if (subject.managerHost().isEmpty()) {
      subject.args().get(MemberOptions.JOIN_TOKEN);
      if (subject.args().get(MemberOptions.REMOTE_ADDRS).isEmpty()) {
        throw new Failure(
            RequestCode.INVALID_OPTION,
            "A join needs \"remote_addrs\" and \"join_token\", or \"manager_host\".");
      }
    }
    this.token = subject.args().find(MemberOptions.JOIN_TOKEN).map(JoinToken::new);
    this.nodes =
        subject
            .managerHost()
            .map(manager -> subject.run().waiter().read("the list of nodes", manager.nodes()::list))
            .orElse(List.of());
    List<String> given = subject.args().get(MemberOptions.REMOTE_ADDRS);
    given.stream()
        .filter(text -> HostPort.parse(text).isEmpty())
        .forEach(
            text ->
                obstacles.add(
                    MemberCode.INVALID_ADDRESS,
                    Spelling.quote(text) + " in remote_addrs is not HOST or HOST:PORT"));
    this.remotes =
        HostPort.parseAll(
            given.isEmpty()
                ? nodes.stream().filter(Node::isReachable).map(Node::managerAddress).toList()
                : given);
  }

  Change plan() {
    if (token.filter(each -> !each.isWellFormed()).isPresent()) {
      obstacles.add(
          MemberCode.INVALID_TOKEN,
          "join_token is not a join token. Give just what docker swarm join-token --quiet prints");
      refuseIfBlocked();
    }
    boolean belongs = subject.wasAdmitted() && isInWantedSwarm();
    Optional<Docker> manager =
        subject
            .managerHost()
            .or(
                () ->
                    Optional.of(subject.docker())
                        .filter(unused -> belongs && subject.info().isManager()));
    Optional<Role> granted = manager.flatMap(docker -> token.flatMap(each -> each.roleIn(docker)));
    Optional<Role> asked = subject.args().find(MemberOptions.ROLE);
    Optional<Role> role = asked.or(() -> granted);
    boolean wasRemoved =
        !nodes.isEmpty()
            && nodes.stream().noneMatch(node -> node.id().equals(subject.info().nodeId()));
    if (belongs && !wasRemoved) {
      role.filter(wanted -> subject.info().isActive() && wanted != Role.of(subject.info()))
          .ifPresent(wanted -> changeRole(wanted, manager.filter(unused -> asked.isPresent())));
    } else {
      makeWay(belongs);
      checkToken(granted, asked);
      join(role.orElse(Role.WORKER));
    }
    refuseIfBlocked();
    Map<String, String> outcome = new TreeMap<>(Map.of("state", "active"));
    role.ifPresent(wanted -> outcome.put("role", wanted.toString()));
    return new Change(steps, outcome, new Admission(subject, subject.managerHost(), role)::await);
  }

  /** By the best evidence there is: a swarm that was made anew may have the old one's addresses. */
  private boolean isInWantedSwarm() {
    if (subject.managerHost().isPresent()) {
      return subject.followsAnyOf(nodes);
    }
    Optional<byte[]> root = subject.machine().rootCertificate();
    if (root.isPresent()) {
      return token.orElseThrow().isFor(root.get());
    }
    return HostPort.parseAll(subject.info().managers().values()).stream()
        .anyMatch(
            known -> remotes.stream().anyMatch(remote -> remote.resolve().contains(known.host())));
  }

  private void changeRole(Role wanted, Optional<Docker> manager) {
    if (manager.isEmpty()) {
      obstacles.add(
          MemberCode.WRONG_ROLE,
          subject.name()
              + " is already a "
              + Role.of(subject.info())
              + " of this swarm, not a "
              + wanted
              + ". Set role and manager_host to change that, or run docker node "
              + (wanted == Role.MANAGER ? "promote " : "demote ")
              + subject.info().nodeId()
              + " on a manager");
      return;
    }
    NodeRecord record = new NodeRecord(subject.run(), manager.get(), subject.info().nodeId());
    if (wanted == Role.MANAGER) {
      steps.add(Step.of("Promote " + subject.name(), unused -> record.promote()));
    } else {
      NodeRecord.guardDemotion(
          manager.get().nodes().list(), subject.info().nodeId(), subject.name(), obstacles);
      steps.add(Leaving.demotion(subject, record));
    }
  }

  private void makeWay(boolean wasRemoved) {
    Info info = subject.info();
    if (!subject.wasAdmitted()) {
      steps.addAll(subject.clearFailedAttempt(obstacles));
    } else if (wasRemoved) {
      steps.add(
          Step.of(
              "Drop the identity of " + subject.name() + ", whose record the swarm has removed",
              Subject::leave));
    } else if (subject.isForced() && (!info.isManager() || info.managers().size() <= 1)) {
      steps.add(Step.of("Leave the other swarm", Subject::leave));
    } else {
      obstacles.add(
          MemberCode.OTHER_SWARM,
          subject.name()
              + " is a "
              + Role.of(info)
              + " of another swarm, at "
              + Words.list(info.managers().values())
              + (subject.managerHost().isEmpty()
                  ? " (or join_token dates from before a rotation of the swarm's CA)"
                  : "")
              + ". Use state: left first. A worker or a sole manager can also be moved with force:"
              + " true");
    }
  }

  private void checkToken(Optional<Role> granted, Optional<Role> asked) {
    if (subject.managerHost().isPresent() && token.isPresent() && granted.isEmpty()) {
      obstacles.add(
          MemberCode.INVALID_TOKEN,
          "join_token is not a current token of the swarm at manager_host");
    } else if (granted.isPresent() && asked.isPresent() && !granted.equals(asked)) {
      obstacles.add(
          MemberCode.WRONG_ROLE,
          "join_token admits a " + granted.get() + ", and role asks for a " + asked.get());
    }
  }

  private void join(Role role) {
    AddressGuards.checkOwn(subject, obstacles);
    List<Node> rivals =
        nodes.stream().filter(node -> node.isReachable() || role == Role.MANAGER).toList();
    AddressGuards.advertised(subject.args())
        .ifPresent(address -> AddressGuards.checkNotTaken(address, remotes, rivals, obstacles));
    refuseIfBlocked();
    JoinAttempts attempts = new JoinAttempts(subject, remotes);
    attempts.probe(obstacles);
    steps.add(
        Step.of(
            "Join " + subject.name() + " to the swarm at " + Words.list(remotes),
            unused -> attempts.make(token.orElseGet(() -> fetchToken(role)))));
  }

  private JoinToken fetchToken(Role role) {
    Swarm swarm = subject.managerHost().orElseThrow().swarm();
    return new JoinToken(role == Role.MANAGER ? swarm.managerToken() : swarm.workerToken());
  }

  private void refuseIfBlocked() {
    obstacles.refuseIfAny("join " + subject.name() + " to the swarm");
  }
}

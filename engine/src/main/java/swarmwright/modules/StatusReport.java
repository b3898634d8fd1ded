package swarmwright.modules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.Container;
import swarmwright.docker.DockerException;
import swarmwright.docker.Service;
import swarmwright.gwbridge.Rebuild;
import swarmwright.observe.Observer;
import swarmwright.plan.Change;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.run.Envelope;
import swarmwright.run.Mailbox.Answer;
import swarmwright.run.RunStatus;
import swarmwright.run.Runner;
import swarmwright.run.Session;
import swarmwright.run.SwarmStatus;
import swarmwright.services.Detour;
import swarmwright.services.KeptHold;
import swarmwright.services.NetworkChange;
import swarmwright.services.PlacementHold;
import swarmwright.services.Replacement;
import swarmwright.services.ServiceChange;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeState;

/** The playbook status: who is at work, and what is closed or stopped now. It only reads. */
record StatusReport(Session session, Runner runner) {
  /** {@code node} is empty if its daemon does not answer. */
  private record HostStatus(
      List<RunStatus> runs, Optional<NodeState> node, List<Container> containers) {}

  /** An entry of the result's {@code runs}. {@code host} is empty for the swarm's journal. */
  private record Run(
      String host, boolean alive, String work, String startedBy, String startedAt, String step) {
    static Run of(String host, RunStatus run, String step) {
      return new Run(host, run.isAlive(), run.summary(), run.startedBy(), run.startedAt(), step);
    }

    Stream<String> lines() {
      return Stream.of(
              line(
                  alive ? "RUNNING" : "UNFINISHED",
                  work + (host.isEmpty() ? "" : ", in the journal of " + host)),
              line("Started", startedAt + " by " + startedBy),
              line(alive ? "Step" : "Last seen", step))
          .limit(step.isEmpty() ? 2 : 3);
    }
  }

  void survey(String host) {
    List<RunStatus> runs = runner.statusOnNode();
    HostStatus own;
    try {
      own =
          new HostStatus(
              runs,
              Optional.of(runner.observer().own()),
              runner.observer().daemons().node().containers().list().stream()
                  .filter(each -> !each.isTask())
                  .map(Container::withoutOwnLabels)
                  .toList());
    } catch (Failure down) {
      own = new HostStatus(runs, Optional.empty(), List.of());
    }
    if (own.node().filter(NodeState::manager).isPresent()) {
      session.result().put("next", List.of(host));
    }
    session.result().put("reply", Envelope.wrap(own));
  }

  void report(String host, List<Answer> answers) {
    Map<String, HostStatus> hosts = new LinkedHashMap<>();
    List<String> facts = new ArrayList<>();
    for (Answer answer : answers) {
      answer
          .open(HostStatus.class)
          .ifPresentOrElse(
              own -> hosts.put(answer.host(), own),
              () -> facts.add(answer.host() + " could not be read: " + answer.msg()));
    }
    Optional<RunStatus> inSwarm = Optional.empty();
    Optional<ClusterState> cluster = Optional.empty();
    try {
      runner.unfinishedHere();
      inSwarm = runner.status();
      cluster = Optional.of(runner.observer().cluster(Observer.Depth.EVERYTHING));
    } catch (DockerException silent) {
      if (!hosts.containsKey(host)) {
        // It was only asked as a manager from outside the play, so the next is.
        session.result().remove("next");
        throw silent;
      }
      facts.add(
          "no manager answers, so the swarm's journal and services are unknown: "
              + silent.getMessage());
    }
    List<Change> changes = inSwarm.map(RunStatus::changes).orElse(List.of());
    cluster.ifPresent(known -> facts.addAll(factsOf(known, changes)));
    Optional<String> ingressId = cluster.flatMap(ClusterState::usableIngressId);
    hosts.forEach((name, own) -> facts.addAll(factsOf(name, own, changes, ingressId)));
    show(runs(inSwarm, hosts), facts, cluster.isPresent());
  }

  /** A rebuild is in both journals, and only its node knows how far the node's own steps are. */
  private static List<Run> runs(Optional<RunStatus> inSwarm, Map<String, HostStatus> hosts) {
    List<Run> runs = new ArrayList<>();
    inSwarm.ifPresent(run -> runs.add(Run.of("", run, run.step())));
    hosts.forEach(
        (name, host) -> {
          for (RunStatus own : host.runs()) {
            if (inSwarm.filter(run -> run.covers(own)).isEmpty()) {
              runs.add(Run.of(name, own, own.step()));
            } else if (own.isAlive()) {
              runs.set(
                  0,
                  new Run(
                      "",
                      true,
                      runs.get(0).work(),
                      runs.get(0).startedBy(),
                      runs.get(0).startedAt(),
                      own.step()));
            }
          }
        });
    return runs;
  }

  private static List<String> factsOf(ClusterState cluster, List<Change> changes) {
    List<String> facts = new ArrayList<>(new SwarmStatus(cluster, changes).facts());
    Set<String> held =
        changes.stream()
            .flatMap(
                change ->
                    change instanceof ServiceChange begun ? begun.holds().stream() : Stream.empty())
            .map(PlacementHold::serviceId)
            .collect(Collectors.toSet());
    for (Service service : cluster.services()) {
      if (KeptHold.of(service).isPresent() || (service.isMarked() && held.contains(service.id()))) {
        facts.add("service " + service.name() + " is held on its nodes");
      }
    }
    List<String> detour =
        Stream.concat(
                cluster.services().stream()
                    .filter(each -> each.spec().labels().containsKey(Container.OWN_LABEL))
                    .map(each -> "service " + each.name()),
                cluster.networks().stream()
                    .filter(each -> each.spec().labels().containsKey(Container.OWN_LABEL))
                    .map(each -> "network " + each.name()))
            .toList();
    if (!detour.isEmpty()) {
      facts.add("a detour is standing, with " + Words.list(detour));
    }
    return facts;
  }

  private static List<String> factsOf(
      String name, HostStatus host, List<Change> inSwarm, Optional<String> ingressId) {
    if (host.node().isEmpty()) {
      return List.of("the daemon of " + name + " does not answer, so its ports may be closed");
    }
    List<String> facts = new ArrayList<>();
    if (host.containers().stream().anyMatch(each -> each.name().equals(Detour.MARKER))) {
      facts.add("the published ports of " + name + " go through a detour");
    } else if (ingressId.isPresent()) {
      host.node()
          .get()
          .meshFault(ingressId)
          .ifPresent(fault -> facts.add(fault + ", so published ports are closed there"));
    }
    List<Change> changes =
        Stream.concat(inSwarm.stream(), host.runs().stream().flatMap(run -> run.changes().stream()))
            .toList();
    for (Container container : host.containers()) {
      changes.stream()
          .flatMap(change -> lossesOf(container, change))
          .distinct()
          .forEach(
              loss -> facts.add("container " + container.name() + " on " + name + " is " + loss));
    }
    return facts;
  }

  private static Stream<String> lossesOf(Container container, Change change) {
    if (change instanceof Rebuild rebuild) {
      return rebuild
          .bridge()
          .filter(bridge -> bridge.containers().containsKey(container.id()) && !container.isUp())
          .map(unused -> "stopped")
          .stream();
    }
    return (change instanceof NetworkChange begun
            ? begun.networks().stream()
            : Stream.<Replacement>empty())
        .filter(
            one ->
                one.before().stream()
                    .anyMatch(saved -> saved.isUp() && saved.id().equals(container.id())))
        .map(one -> one.network().name())
        .filter(network -> !container.isUp() || !container.networks().containsKey(network))
        .map(network -> container.isUp() ? "off network " + network : "stopped");
  }

  private void show(List<Run> runs, List<String> facts, boolean sawSwarm) {
    List<String> lines = new ArrayList<>(runs.stream().flatMap(Run::lines).toList());
    if (runs.isEmpty()) {
      lines.add(
          sawSwarm
              ? line("IDLE", "no run is at work, and none has left work unfinished")
              : line("UNKNOWN", "no node that was read has unfinished work of its own"));
    }
    facts.forEach(fact -> lines.add(line("Now", fact)));
    if (!runs.isEmpty() && runs.stream().noneMatch(Run::alive)) {
      lines.add(
          line(
              "Next",
              "run the same playbook again to finish, or swarmwright.docker.abort to go back"));
    }
    session.result().put("runs", runs);
    session.result().put("now", facts);
    session.result().put("overview", lines);
  }

  /** A name from a node must neither begin a line of its own nor steer the terminal. */
  static String line(String heading, String text) {
    return String.format("%-12s %s", heading, text.replaceAll("\\p{Cc}", " "));
  }
}

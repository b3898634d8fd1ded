package swarmwright.run;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;
import static swarmwright.protocol.ErrorCode.TIMEOUT;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import swarmwright.action.Notes;
import swarmwright.cluster.Diagnosis;
import swarmwright.observe.Observer;
import swarmwright.plan.Act;
import swarmwright.plan.Part;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Step;
import swarmwright.protocol.Code;
import swarmwright.protocol.ErrorCode;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;
import swarmwright.run.Assignment.Report;
import swarmwright.run.Mailbox.Answer;
import swarmwright.run.Mailbox.Call;

/**
 * Takes the managers' steps here, and has the playbook carry every other step to its node. The
 * leader's own node is called like any other, so the leader is free to renew the lock meanwhile.
 *
 * @param leads whether this manager is the one to lead the present part
 */
record PlayCrew(
    Session session,
    Worksite site,
    Progress progress,
    Play play,
    Playbook playbook,
    String key,
    BooleanSupplier leads)
    implements Crew {
  @Override
  public boolean takesUp() {
    if (!leads.getAsBoolean()) {
      return false;
    }
    playbook.mark(String.valueOf(progress.part));
    playbook.awaitRead();
    return true;
  }

  @Override
  public void take(Step step) {
    session.progress(progress.line());
    switch (step.location()) {
      case MANAGER -> {
        playbook.awaitRead();
        site.perform(step);
        progress.step++;
      }
      case NODE -> onNode();
      case EVERY_NODE -> onEveryNode(step);
    }
  }

  /** All the steps that follow each other on the part's node. */
  private void onNode() {
    List<Step> rest = progress.part().steps().stream().skip(progress.step).toList();
    List<Step> steps = rest.stream().takeWhile(PlayCrew::isOnNode).toList();
    Report report = askOwner(steps, rest.stream().skip(steps.size()).noneMatch(PlayCrew::isOnNode));
    // A node that fails while it tidies up has failed in its last step.
    progress.step += Math.min(report.taken(), steps.size() - (report.code().isEmpty() ? 0 : 1));
    if (site.change() instanceof Rebuild rebuild && !report.notes().nodes().isEmpty()) {
      progress.notes.nodes().remove(rebuild.firstId());
    }
    absorb(progress.part().host(), report);
    if (report.part().filter(Part::isApart).isPresent()) {
      progress.set(progress.part().takenApart());
    }
    report.part().map(Part::change).ifPresent(site::amend);
    requireSuccess(report);
  }

  private static boolean isOnNode(Step step) {
    return step.location() == Step.Location.NODE;
  }

  @Override
  public Optional<Diagnosis> diagnosis() {
    return site.needsDiagnosis()
        ? requireSuccess(askOwner(List.of(), false)).diagnosis()
        : Optional.empty();
  }

  /** A node that gives no answer may have gone any distance, or still be at work. */
  private Report askOwner(List<Step> steps, boolean isLast) {
    Part part = progress.part();
    Optional<String> token =
        steps.stream().anyMatch(step -> step.act() instanceof Act.JoinSwarm)
            ? Optional.of(site.waiter().read("the join token", site.manager().swarm()::workerToken))
            : Optional.empty();
    Assignment assignment =
        new Assignment(
            new Part(part.change(), steps, part.host(), Optional.empty(), part.isApart()),
            IntStream.range(1, steps.size()).mapToObj(progress::lineAhead).toList(),
            site.isUndoing(),
            isLast,
            Notes.none(),
            play.networkPatience(),
            ingressId(),
            token.map(secret -> Envelope.seal(secret, key)));
    Call call = new Call(part.host(), Envelope.wrap(assignment));
    Answer answer = playbook.ask(new Mailbox.Round(List.of(call), false)).get(0);
    return answer
        .open(Report.class)
        .orElseThrow(
            () ->
                new Halt(
                    HOSTS_MISSING,
                    answer.host() + " gave no answer: " + Words.sentence(answer.msg())));
  }

  private Report requireSuccess(Report report) {
    if (!report.code().isEmpty()) {
      throw new Failure(named(report.code()), progress.part().host() + ": " + report.reason());
    }
    return report;
  }

  private void onEveryNode(Step step) {
    // A kernel remembers a probe's datagram for only 30 s.
    boolean isUrgent =
        step.act() instanceof Act.SendProbes || step.act() instanceof Act.CollectProbes;
    Remarks faults = new Remarks();
    Remarks unverified = new Remarks();
    Code code = HOSTS_MISSING;
    for (Answer answer : playbook.ask(new Mailbox.Round(callsFor(step), isUrgent))) {
      Optional<Report> report = answer.open(Report.class);
      report.ifPresent(given -> absorb(answer.host(), given));
      String reason = report.map(Report::reason).orElse(Words.sentence(answer.msg()));
      String name = report.map(Report::code).orElse(HOSTS_MISSING.name());
      if (name.isEmpty()) {
        continue;
      }
      // Once the services are back, a node that cannot be asked is no reason to stop them again.
      if (site.isUndoing() || (step.act() instanceof Act.AwaitMesh && named(name) != TIMEOUT)) {
        unverified.add(answer.host(), answer.host() + " was not verified: " + reason);
      } else {
        faults.add(answer.host(), answer.host() + ": " + reason);
        code = named(name);
      }
    }
    progress.notes.shortfalls().addAll(unverified.merged());
    if (!faults.merged().isEmpty()) {
      throw new Failure(code, String.join(" ", faults.merged()));
    }
    progress.step++;
  }

  private List<Call> callsFor(Step step) {
    String ingressId = ingressId();
    Excerpt excerpt =
        new Excerpt(site.change(), step, () -> site.observer().cluster(Observer.Depth.EVERYTHING));
    List<Call> calls = new ArrayList<>();
    play.hosts()
        .forEach(
            (host, node) ->
                excerpt
                    .of(node)
                    .map(
                        part ->
                            new Assignment(
                                part,
                                List.of(),
                                site.isUndoing(),
                                false,
                                progress.notes.forNode(
                                    host, node.address(), Excerpt.neighbours(part)),
                                play.networkPatience(),
                                ingressId,
                                Optional.empty()))
                    .ifPresent(work -> calls.add(new Call(host, Envelope.wrap(work)))));
    return calls;
  }

  private String ingressId() {
    return site.ingressId().orElse("none");
  }

  private void absorb(String host, Report report) {
    if (report.changed()) {
      session.result().changed();
    }
    progress.notes.addAll(report.notes());
    String hostname = Objects.requireNonNull(play.hosts().get(host)).hostname();
    for (String warning : report.warnings()) {
      progress.warnings.add(List.of(host, hostname), warning);
    }
  }

  /** The runner's rules go by these codes, so a node's must be the same objects. */
  private static Code named(String name) {
    return Stream.<Code>of(ErrorCode.values())
        .filter(code -> code.name().equals(name))
        .findFirst()
        .orElse(() -> name);
  }

  @Override
  public boolean keepsLock() {
    return true;
  }

  @Override
  public String remedy() {
    return "run the playbook again.";
  }
}

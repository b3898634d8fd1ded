package swarmwright.run;

import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;
import static swarmwright.protocol.ErrorCode.INCOMPLETE;
import static swarmwright.protocol.ErrorCode.NOT_A_MANAGER;
import static swarmwright.protocol.ErrorCode.RESTART_FAILED;
import static swarmwright.protocol.ErrorCode.TIMEOUT;
import static swarmwright.protocol.ErrorCode.UNFINISHED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import swarmwright.action.Notes;
import swarmwright.action.PathNotes;
import swarmwright.cluster.Diagnosis;
import swarmwright.docker.DockerCode;
import swarmwright.plan.Act;
import swarmwright.plan.Act.AwaitMesh;
import swarmwright.plan.Act.JoinSwarm;
import swarmwright.plan.Change;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Step;
import swarmwright.plan.Strategy;
import swarmwright.protocol.Code;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Words;

/**
 * Runs a plan through hosts that reach only their own daemons. One manager leads: it holds the
 * lock, takes the steps that it can, and says which hosts come {@code next}. They take theirs and
 * reply, and a manager goes on. The caller only passes envelopes.
 */
public final class Dispatch {
  /** What a host gave in its turn: a {@code reply}, or else a message that says why not. */
  public record Answer(String host, String reply, String msg) {
    public <T> Optional<T> open(Class<T> type) {
      return Optional.of(reply)
          .filter(text -> !text.isEmpty())
          .map(text -> Envelope.open(text, type));
    }
  }

  /**
   * The play's hosts.
   *
   * @param hosts all that were surveyed
   * @param unread why each of the others was not
   * @param networkPatience the seconds that a wait for a network may go without progress
   */
  public record Play(
      List<String> hosts,
      List<String> managers,
      Map<String, String> unread,
      long networkPatience) {}

  /** {@code workers} are the hosts whose turn comes before a manager's. */
  private record Baton(
      Play play,
      Progress progress,
      List<String> workers,
      Optional<String> ingressId,
      Optional<String> sealedToken) {}

  private record Reply(
      Part part, int step, Notes notes, String code, String reason, Optional<Diagnosis> node) {}

  private final Session session;
  private final Runner runner;
  private final String host;
  private final String key;

  public Dispatch(Session session, Runner runner, String host, String key) {
    this.session = session;
    this.runner = runner;
    this.host = host;
    this.key = key;
    session.result().put("taken", session.announced());
    session.result().put("next", List.of());
  }

  /** Shows the plan, and hands it to a manager. Nothing is written yet. */
  public void start(Plan plan, Play play) {
    if (!runner.announce(plan) && plan.changesAnything()) {
      session.result().put("parts", plan.parts().size());
      Progress progress = Progress.of(plan, Runner.newRunId());
      handOver(
          new Baton(play, progress, List.of(), Optional.empty(), Optional.empty()),
          play.managers());
    }
  }

  /** An entry of {@code next}. The plan's own turn comes before its first {@code part}. */
  public static Map<String, Object> turn(List<String> hosts, String step, int part) {
    return Map.of("hosts", hosts, "step", step, "part", part);
  }

  /** Takes this host's turn, given the answers since the {@code handover} was made. */
  public void take(String handover, List<Answer> answers) {
    Baton baton = Envelope.open(handover, Baton.class);
    boolean works = answers.isEmpty() && baton.workers().contains(host);
    Worksite.Briefing briefing =
        works
            ? new Worksite.Briefing(
                host,
                baton.ingressId(),
                baton.sealedToken().map(token -> Envelope.unseal(token, key)))
            : new Worksite.Briefing(host, Optional.empty(), Optional.empty());
    try (Worksite site =
        new Worksite(
            session,
            runner.observer(),
            Duration.ofSeconds(baton.play().networkPatience()),
            baton.progress(),
            briefing)) {
      if (works) {
        session.result().remove("next");
        session.result().put("reply", Envelope.wrap(work(site, baton.progress())));
      } else {
        lead(site, baton, answers);
      }
    }
  }

  /** One step for every node, or all that follow each other on this one. */
  private Reply work(Worksite site, Progress progress) {
    try {
      PathNotes given = progress.notes.paths().copy();
      boolean isAlone = isAt(progress, Step.Location.NODE);
      do {
        site.perform(progress.step().orElseThrow());
        progress.step++;
      } while (isAlone && isAt(progress, Step.Location.NODE));
      if (progress.part().steps().stream()
          .skip(progress.step)
          .noneMatch(step -> step.location() == Step.Location.NODE)) {
        site.dropFromNode();
      }
      progress.notes.paths().dropWhatIsIn(given);
      return new Reply(progress.part(), progress.step, progress.notes, "", "", Optional.empty());
    } catch (RuntimeException e) {
      Failure failure = Failure.of(e);
      return new Reply(
          progress.part(),
          progress.step,
          progress.notes,
          failure.code().name(),
          session.result().redact(failure.reason()),
          failure.code() == RESTART_FAILED ? Optional.empty() : diagnosis(site));
    }
  }

  private static Optional<Diagnosis> diagnosis(Worksite site) {
    try {
      return site.diagnosis();
    } catch (Failure silent) {
      return Optional.empty();
    }
  }

  private static boolean isAt(Progress progress, Step.Location location) {
    return progress.step().filter(step -> step.location() == location).isPresent();
  }

  private void lead(Worksite site, Baton baton, List<Answer> answers) {
    Progress progress = baton.progress();
    Play play = baton.play();
    Execution execution = new Execution(session, site, progress, Slice.ALL);
    try {
      List<Answer> lost =
          answers.subList(Math.min(answers.size(), baton.workers().size()), answers.size());
      connect();
      if (!lost.isEmpty()) {
        takeOverFrom(lost.get(0), site, progress);
      } else {
        if (progress.hasBegun && site.change().takesLock()) {
          execution.betweenSteps(site.lock::resume);
        }
        if (!baton.workers().isEmpty()) {
          absorb(answers, execution);
        }
      }
      // Nothing is heard of a turn until it ends, so a slow step gets one that begins with it.
      Predicate<Step> waits =
          step ->
              isSlow(step, site) && !(baton.workers().isEmpty() && session.announced().isEmpty());
      execution
          .advance(
              step -> hostsFor(step, play, progress).contains(host),
              step -> !List.of(host).containsAll(hostsFor(step, play, progress)),
              waits)
          .ifPresentOrElse(
              step -> execution.betweenSteps(() -> handOver(step, site, play, progress)),
              () -> conclude(play, progress));
    } finally {
      session.result().put("nodes", List.copyOf(progress.notes.nodes().values()));
    }
  }

  /**
   * A manager whose daemon does not answer fails without a {@code next}, so that the one after it
   * is asked.
   */
  public void connect() {
    session.result().remove("next");
    runner.observer().daemons().manager();
    session.result().put("next", List.of());
  }

  /**
   * For a host outside a play of workers. Unless it is a manager, it fails without a {@code next},
   * so that another is asked.
   */
  public void offerToLead() {
    session.result().remove("next");
    if (!runner.observer().hasWorkingManager()) {
      throw new Failure(NOT_A_MANAGER, host + " is not a working manager.");
    }
  }

  /**
   * The manager that led may have gone any distance, so only the journal counts, and the run ends
   * with its change.
   */
  private void takeOverFrom(Answer lost, Worksite site, Progress progress) {
    String why = "The run lost its manager " + lost.host() + ": " + Words.sentence(lost.msg());
    Optional<Change> change = site.lock.parked().flatMap(Journal::change);
    if (change.filter(NetworkChange.class::isInstance).isEmpty()) {
      throw new Failure(
          change.isPresent() ? UNFINISHED : INCOMPLETE,
          why
              + change.map(begun -> " " + begun.stranded() + " The journal is kept.").orElse("")
              + " Run this again.");
    }
    progress.parts.subList(progress.part, progress.parts.size()).clear();
    progress.parts.add(runner.rest((NetworkChange) change.get()));
    progress.step = 0;
    progress.hasBegun = false;
    // The lost manager has checked these facts, and may have changed them since.
    progress.madeFor = Fingerprint.NONE;
    progress.notes.shortfalls().add(why + " Run this again once it answers.");
  }

  /** While services are stopped or being put back, no time is spent on another turn. */
  private static boolean isSlow(Step step, Worksite site) {
    return step.act() instanceof Act.Slow
        && !site.isUndoing()
        && !(site.change() instanceof NetworkChange change && change.strategy() == Strategy.STOP);
  }

  private void absorb(List<Answer> answers, Execution execution) {
    Progress progress = execution.progress();
    Step step = progress.step().orElseThrow();
    List<String> faults = new ArrayList<>();
    Code code = HOSTS_MISSING;
    Optional<Diagnosis> node = Optional.empty();
    for (Answer answer : answers) {
      Optional<Reply> reply = answer.open(Reply.class);
      if (step.location() == Step.Location.NODE) {
        if (reply.isEmpty()) {
          throw execution.strand(
              UNFINISHED, answer.host() + " gave no answer: " + Words.sentence(answer.msg()));
        }
        progress.set(reply.get().part());
        progress.step = reply.get().step();
        execution.betweenSteps(() -> execution.site().amend(reply.get().part().change()));
        node = reply.get().node();
        progress.notes.nodes().clear();
      }
      reply.ifPresent(given -> progress.notes.addAll(given.notes()));
      String reason = reply.map(Reply::reason).orElse(Words.sentence(answer.msg()));
      String name = reply.map(Reply::code).orElse(HOSTS_MISSING.name());
      // Once the services are back, a node that cannot be asked is no reason to stop them again.
      if (!name.isEmpty()
          && step.location() == Step.Location.EVERY_NODE
          && (execution.site().isUndoing()
              || (step.act() instanceof AwaitMesh && !name.equals(TIMEOUT.name())))) {
        progress.notes.shortfalls().add(answer.host() + " was not verified: " + reason);
      } else if (!name.isEmpty()) {
        faults.add(answer.host() + ": " + reason);
        code = () -> name;
      }
    }
    if (!faults.isEmpty()) {
      Optional<Diagnosis> seen = node;
      execution.recover(
          new Failure(code, String.join(" ", faults)),
          () -> {
            if (seen.isEmpty() && execution.site().needsDiagnosis()) {
              throw new Failure(DockerCode.DAEMON_UNREACHABLE, "The node's daemon does not answer");
            }
            return seen;
          });
    } else if (step.location() == Step.Location.EVERY_NODE) {
      progress.step++;
    }
  }

  /** A manager that is to leave and join again cannot see that through. */
  private List<String> leaders(Play play, Progress progress) {
    Part part = progress.part();
    boolean leaves =
        part.change() instanceof Rebuild rebuild
            && rebuild.method() == Rebuild.Method.REJOIN
            && rebuild.takesLock();
    return Stream.concat(Stream.of(host), play.managers().stream())
        .distinct()
        .filter(manager -> !leaves || !manager.equals(part.host()))
        .toList();
  }

  private List<String> hostsFor(Step step, Play play, Progress progress) {
    return switch (step.location()) {
      case MANAGER -> leaders(play, progress).subList(0, 1);
      case NODE -> List.of(progress.part().host());
      case EVERY_NODE -> play.hosts();
    };
  }

  private void handOver(Step step, Worksite site, Play play, Progress progress) {
    List<String> workers =
        step.location() == Step.Location.MANAGER
            ? List.of()
            : hostsFor(step, play, progress).stream().filter(other -> !other.equals(host)).toList();
    Optional<String> token =
        progress.part().steps().stream()
            .filter(
                each -> step.location() == Step.Location.NODE && each.act() instanceof JoinSwarm)
            .findFirst()
            .map(
                unused ->
                    Envelope.seal(
                        site.waiter().read("the join token", site.manager().swarm()::workerToken),
                        key));
    handOver(
        new Baton(play, progress, workers, site.ingressId().or(() -> Optional.of("none")), token),
        leaders(play, progress));
  }

  /** The turns are a queue. The first manager that answers replaces it. */
  private void handOver(Baton baton, List<String> leaders) {
    String description = baton.progress().line();
    int part = baton.progress().part;
    List<Map<String, Object>> turns = new ArrayList<>();
    if (!baton.workers().isEmpty()) {
      turns.add(turn(baton.workers(), description, part));
    }
    leaders.forEach(
        manager ->
            turns.add(turn(List.of(manager), baton.workers().isEmpty() ? description : "", part)));
    session.result().put("next", turns);
    session.result().put("handover", Envelope.wrap(baton));
  }

  private void conclude(Play play, Progress progress) {
    session.result().put("answered", progress.notes.answered());
    session.result().put("interruptions", progress.interruptions.entries);
    session.result().put("summary", Summary.of(progress));
    if (!play.unread().isEmpty()) {
      throw new Failure(
          INCOMPLETE,
          "The unfinished work is finished, but "
              + Words.list(play.unread().keySet())
              + " could not be checked. Run this again once each answers. "
              + String.join(" ", play.unread().values()));
    }
  }
}

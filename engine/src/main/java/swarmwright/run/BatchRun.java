package swarmwright.run;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import swarmwright.observe.Observer;
import swarmwright.plan.ChangeType;
import swarmwright.plan.PlannedChange;
import swarmwright.protocol.Failure;

/**
 * Takes the changes of several nodes side by side, in one thread.
 *
 * <ol>
 *   <li>The nodes are reviewed, and their drains begun, one after another, so each guard sees the
 *       drains before it. A drain that may not overlap those waits for their end.
 *   <li>A node that may not join the others waits until they have ended.
 *   <li>The drained nodes take their own steps at once, in one round of calls.
 *   <li>Each change ends, or is undone, as it would alone. After a failure no further node begins.
 * </ol>
 *
 * <p>The changes share the lock, and the journal holds each until it has ended.
 */
final class BatchRun {
  /** One change's call, and then the answer to it. */
  static final class Turn {
    private Optional<Mailbox.Call> call = Optional.empty();
    private Optional<Supplier<Mailbox.Answer>> answer = Optional.empty();

    private boolean isDraining;

    void awaitDrain() {
      isDraining = true;
    }

    /** Whether its drain was begun in an earlier turn. */
    boolean takeStartedDrain() {
      boolean was = isDraining;
      isDraining = false;
      return was;
    }

    void await(Mailbox.Call next) {
      call = Optional.of(next);
    }

    /** Fails as the round did, if it has. */
    Optional<Mailbox.Answer> takeAnswer() {
      Optional<Supplier<Mailbox.Answer>> given = answer;
      answer = Optional.empty();
      return given.map(Supplier::get);
    }
  }

  private final PlayExecutor run;
  private final RunState state;
  private final int end;
  private final Set<String> nodeIds = new HashSet<>();
  private final Map<Turn, Execution> draining = new LinkedHashMap<>();
  private final Map<Turn, Execution> waiting = new LinkedHashMap<>();
  private final List<Failure> failures = new ArrayList<>();

  BatchRun(PlayExecutor run, int size) {
    this.run = run;
    state = run.state();
    end = state.position + size;
    state
        .changes
        .subList(state.position, end)
        .forEach(each -> nodeIds.addAll(each.change().nodeIds()));
  }

  void take() {
    for (int index = state.position; index < end && failures.isEmpty(); index++) {
      PlannedChange next = state.changes.get(index);
      ChangeType type = ChangeType.of(next.change());
      if (!draining.isEmpty() && !allows(type::canOverlapDrains, next)) {
        finishDrains();
      }
      if (!(waiting.isEmpty() && draining.isEmpty()) && !allows(type::canJoinBatch, next)) {
        finishWaiting();
      }
      if (failures.isEmpty()) {
        begin(index);
      }
    }
    finishWaiting();
    if (!failures.isEmpty()) {
      throw new Failure(
          failures.get(0).code(),
          failures.stream().map(Failure::reason).distinct().collect(Collectors.joining(" ")));
    }
    state.position = end;
  }

  /**
   * If the managers cannot say, the node waits. Its own review then meets the same fault, with
   * nothing under way.
   */
  private boolean allows(BiPredicate<PlannedChange, Observer> guard, PlannedChange planned) {
    try {
      return guard.test(planned, run.context().observer());
    } catch (Failure unknown) {
      return false;
    }
  }

  private void begin(int index) {
    RunState own = state.inBatch(index, nodeIds);
    StepRunner context = new StepRunner(run.context(), own);
    Turn turn = new Turn();
    PlayExecutor executor =
        new PlayExecutor(
            run.session(),
            context,
            own,
            run.play(),
            run.playbook(),
            run.key(),
            () -> true,
            Optional.of(turn));
    advance(turn, new Execution(run.session(), context, own, executor));
  }

  private void advance(Turn turn, Execution execution) {
    turn.call = Optional.empty();
    try {
      execution.advance();
    } catch (Failure e) {
      // The run's last message says how the first node that failed stands.
      state.position =
          failures.isEmpty() ? Math.min(execution.state().position, end - 1) : state.position;
      failures.add(e);
    }
    if (turn.isDraining) {
      draining.put(turn, execution);
    } else if (turn.call.isPresent()) {
      waiting.put(turn, execution);
    } else {
      state.addAll(execution.state());
    }
  }

  private void finishDrains() {
    Map<Turn, Execution> begun = new LinkedHashMap<>(draining);
    draining.clear();
    begun.forEach(this::advance);
  }

  private void finishWaiting() {
    finishDrains();
    while (!waiting.isEmpty()) {
      Map<Turn, Execution> round = new LinkedHashMap<>(waiting);
      waiting.clear();
      ask(List.copyOf(round.keySet()));
      round.forEach(this::advance);
    }
  }

  /**
   * The round is urgent, since a node that waited for one of Ansible's forks would stay drained for
   * nothing.
   */
  private void ask(List<Turn> turns) {
    try {
      List<Mailbox.Answer> answers =
          run.playbook()
              .ask(
                  new Mailbox.Round(
                      turns.stream().map(turn -> turn.call.orElseThrow()).toList(), true));
      for (int i = 0; i < turns.size(); i++) {
        Mailbox.Answer answer = answers.get(i);
        turns.get(i).answer = Optional.of(() -> answer);
      }
    } catch (Failure e) {
      turns.forEach(
          turn ->
              turn.answer =
                  Optional.of(
                      () -> {
                        throw e;
                      }));
    }
  }
}

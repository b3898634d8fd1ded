package swarmwright.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import swarmwright.plan.Notes;
import swarmwright.plan.PlannedChange;
import swarmwright.protocol.Failure;
import swarmwright.swarm.Diagnosis;

/**
 * The steps that one node is to take, with only as much of the run as they need.
 *
 * @param planned the change, with only this node's steps; with no steps, the node only reports its
 *     state
 * @param lines the progress lines of the steps after the first
 * @param isLast whether the node deletes its own journal afterwards
 * @param ingressId the swarm's ingress network, if it has one
 */
record Assignment(
    PlannedChange planned,
    List<String> lines,
    boolean isUndoing,
    boolean isLast,
    Notes notes,
    long networkPatience,
    Optional<String> ingressId,
    Optional<String> sealedToken) {
  /**
   * What the node did and saw.
   *
   * @param taken how many steps it finished
   * @param planned the change as the steps amended it; empty if they did not
   * @param code the code of the failure, if a step failed, and {@code reason} its message
   */
  record Report(
      int taken,
      boolean changed,
      Optional<PlannedChange> planned,
      Notes notes,
      List<String> warnings,
      Optional<Diagnosis> diagnosis,
      String code,
      String reason) {}

  /**
   * Takes all the steps, even if the playbook dies meanwhile. A node that stopped half-way could be
   * left without its daemon, or without the VPN container through which it is reached.
   */
  Report carryOut(Session session, Runner runner, String host, String key) {
    RunState state = RunState.of(planned, isUndoing, notes.copy());
    Optional<Diagnosis> diagnosis = Optional.empty();
    Optional<Failure> failure = Optional.empty();
    try (StepRunner context =
        new StepRunner(
            session,
            runner.observer(),
            Duration.ofSeconds(networkPatience),
            state,
            host,
            Optional.of(
                new StepRunner.Briefing(
                    ingressId, sealedToken.map(token -> Envelope.unseal(token, key)))))) {
      if (planned.steps().isEmpty()) {
        diagnosis = Optional.of(context.diagnosis());
      }
      for (; state.step().isPresent(); state.step++) {
        if (state.step > 0) {
          session.progress(lines.get(state.step - 1));
        }
        context.perform(state.step().orElseThrow());
      }
      if (isLast) {
        context.dropFromNode();
      }
    } catch (RuntimeException e) {
      failure = Optional.of(Failure.of(e));
    }
    state.notes.removeAll(notes);
    return new Report(
        state.step,
        session.result().isChanged(),
        Optional.of(state.current())
            .filter(now -> !now.equals(planned))
            .map(now -> now.with(now.change(), List.of())),
        state.notes,
        session.result().takeWarnings(),
        diagnosis,
        failure.map(each -> each.code().name()).orElse(""),
        failure.map(each -> session.result().redact(each.reason())).orElse(""));
  }
}

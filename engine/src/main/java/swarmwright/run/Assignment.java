package swarmwright.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import swarmwright.plan.Notes;
import swarmwright.plan.PlannedChange;
import swarmwright.protocol.Failure;
import swarmwright.swarm.Diagnosis;

/**
 * What one node is to do, with no more of the run than that takes.
 *
 * @param part with only this node's steps; none asks how the node stands
 * @param lines for the operator, one for each step after the first
 * @param isLast whether the node's own journal is done with afterwards
 * @param ingressId the cluster's ingress network, if it has one
 */
record Assignment(
    PlannedChange part,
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
   * @param taken how many steps it ended
   * @param part as they left it, without the steps; empty if they left it alone
   * @param code of the failure, with its {@code reason}; empty if there was none
   */
  record Report(
      int taken,
      boolean changed,
      Optional<PlannedChange> part,
      Notes notes,
      List<String> warnings,
      Optional<Diagnosis> diagnosis,
      String code,
      String reason) {}

  /**
   * The steps are taken to their end whatever becomes of the playbook, since a node that stopped
   * among them could be left without its daemon, or without the container that is its way in.
   */
  Report carryOut(Session session, Runner runner, String host, String key) {
    RunState state = RunState.of(part, isUndoing, notes.copy());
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
      if (part.steps().isEmpty()) {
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
        Optional.of(state.part())
            .filter(now -> !now.equals(part))
            .map(now -> now.with(now.change(), List.of())),
        state.notes,
        session.result().takeWarnings(),
        diagnosis,
        failure.map(each -> each.code().name()).orElse(""),
        failure.map(each -> session.result().redact(each.reason())).orElse(""));
  }
}

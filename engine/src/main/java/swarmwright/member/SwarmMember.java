package swarmwright.member;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import swarmwright.docker.DockerException;
import swarmwright.docker.Info;
import swarmwright.plan.Operation;
import swarmwright.plan.Plan;
import swarmwright.plan.Run;
import swarmwright.plan.Step;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;

/** The module {@code swarm_member}: makes, joins or leaves a swarm, and checks that it happened. */
public final class SwarmMember implements Operation {
  @Override
  public String name() {
    return "swarm_member";
  }

  @Override
  public List<Option<?>> options() {
    return MemberOptions.ALL;
  }

  @Override
  public void perform(Run run) {
    MemberOptions.State state = run.args().get(MemberOptions.STATE);
    if (run.args().find(MemberOptions.NODE_ID).isPresent() && state != MemberOptions.State.LEFT) {
      throw new Failure(
          RequestCode.INVALID_OPTION, "Option \"node_id\" goes with state: left only.");
    }
    Subject subject = Subject.observe(run);
    List<Step<Subject>> done = new ArrayList<>();
    Map<String, Object> before = describe(subject.info());
    if (subject.info().state().equals("locked")
        && !(state == MemberOptions.State.LEFT && subject.isForced())) {
      carryOut(subject, unlocking(subject), done);
      if (run.checkMode()) {
        run.result()
            .warn(
                "What follows the unlocking cannot be planned while "
                    + subject.name()
                    + " is locked.");
        return;
      }
      subject = Subject.observe(run);
    }
    Change change =
        switch (state) {
          case INITIALIZED -> Founding.plan(subject);
          case JOINED -> new Joining(subject).plan();
          case LEFT -> Leaving.plan(subject);
        };
    run.diff(before, change.steps().isEmpty() ? before : change.expected(before));
    carryOut(subject, change.steps(), done);
    if (!run.checkMode() || done.isEmpty()) {
      change.verify().run();
    }
    Info now = subject.docker().info();
    run.result().put("member", describe(now));
    run.result().put("node_id", now.nodeId());
  }

  private static void carryOut(
      Subject subject, List<Step<Subject>> steps, List<Step<Subject>> done) {
    done.addAll(steps);
    subject.run().result().put("plan", new Plan<>(done).describe());
    if (!steps.isEmpty()) {
      subject.run().result().changed();
    }
    if (!subject.run().checkMode()) {
      new Plan<>(steps).apply(subject.run(), subject);
    }
  }

  private static List<Step<Subject>> unlocking(Subject subject) {
    String key =
        subject
            .args()
            .find(MemberOptions.UNLOCK_KEY)
            .orElseThrow(
                () ->
                    new Failure(
                        MemberCode.SWARM_LOCKED,
                        subject.name()
                            + " is a manager of a swarm with autolock, and is locked. Nothing was"
                            + " changed. Set unlock_key, or run docker swarm unlock there."));
    return List.of(
        Step.of(
            "Unlock " + subject.name(),
            unused -> {
              try {
                subject.docker().swarm().unlock(key);
              } catch (DockerException e) {
                subject.run().result().put("changed", e.isTransient());
                throw e.isTransient()
                    ? e
                    : new Failure(
                        MemberCode.SWARM_LOCKED,
                        subject.name()
                            + " is still locked. "
                            + Words.sentence(e.getMessage())
                            + " Check unlock_key.");
              }
            }));
  }

  private static Map<String, Object> describe(Info info) {
    return new TreeMap<>(
        Map.of(
            "state", info.state(),
            "role", info.isActive() ? Role.of(info).toString() : "",
            "hostname", info.hostname(),
            "address", info.nodeAddress(),
            "managers", List.copyOf(info.managers().values())));
  }
}

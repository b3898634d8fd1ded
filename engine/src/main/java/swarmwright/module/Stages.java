package swarmwright.module;

import static swarmwright.protocol.ErrorCode.INCOMPLETE;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import swarmwright.cluster.NodeState;
import swarmwright.cluster.Observation;
import swarmwright.docker.Node;
import swarmwright.observe.Observer;
import swarmwright.plan.Act;
import swarmwright.plan.Act.AwaitDetached;
import swarmwright.plan.Act.AwaitReleased;
import swarmwright.plan.Act.DemoteNode;
import swarmwright.plan.Act.DetachServices;
import swarmwright.plan.Act.DrainNode;
import swarmwright.plan.Act.SettleServices;
import swarmwright.plan.Act.StartContainers;
import swarmwright.plan.Act.StopSlowServices;
import swarmwright.plan.Act.VerifyNetwork;
import swarmwright.plan.Fingerprint;
import swarmwright.plan.NetworkChange;
import swarmwright.plan.Part;
import swarmwright.plan.Plan;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Unfinished;
import swarmwright.planner.DrainGuards;
import swarmwright.planner.Intent;
import swarmwright.planner.RebuildSteps;
import swarmwright.protocol.Failure;
import swarmwright.run.RunOptions;
import swarmwright.run.Runner;
import swarmwright.run.Session;
import swarmwright.run.Slice;
import swarmwright.safety.Accept;

/**
 * The values of the option {@code stage}: slices of the same plans, for callers that take the steps
 * from host to host themselves.
 */
final class Stages {
  /** Of {@code swarm_ingress}. */
  enum OfIngress {
    ALL,
    DETACH,
    REPLACE,
    FINISH,
    UNDO;

    Slice slice() {
      Predicate<Act> detaches =
          act ->
              act instanceof StopSlowServices
                  || act instanceof DetachServices
                  || act instanceof AwaitDetached
                  || act instanceof AwaitReleased;
      Predicate<Act> finishes =
          act -> act instanceof SettleServices || act instanceof VerifyNetwork;
      return switch (this) {
        case DETACH -> new Slice(detaches, true, true);
        case REPLACE -> new Slice(finishes.negate(), true, true);
        case FINISH -> new Slice(finishes, false, true);
        case ALL, UNDO -> Slice.ALL;
      };
    }
  }

  /** Of {@code swarm_gwbridge}. Drain and restore run on a manager, the others on the node. */
  enum OfBridge {
    ALL,
    SURVEY,
    REVIVE,
    PREPARE,
    DRAIN,
    REBUILD,
    RESTORE,
    FINISH;

    Slice slice() {
      return switch (this) {
        case PREPARE -> new Slice(act -> false, true, false);
        case DRAIN ->
            new Slice(act -> act instanceof DrainNode || act instanceof DemoteNode, true, true);
        case REBUILD -> new Slice(act -> !(act instanceof StartContainers), true, false);
        case ALL, SURVEY, REVIVE, RESTORE, FINISH -> Slice.ALL;
      };
    }
  }

  private Stages() {}

  /**
   * The plan of a stage that goes on with what an earlier one has journalled; empty for one that
   * plans afresh.
   */
  static Optional<Plan> ofIngress(
      Session session, Runner runner, OfIngress stage, List<NodeState> reports) {
    if (stage != OfIngress.ALL) {
      session.args().get(RunOptions.RUN_ID);
    }
    if (stage == OfIngress.ALL || stage == OfIngress.DETACH) {
      return Optional.empty();
    }
    Optional<Part> rest =
        runner
            .parked()
            .filter(NetworkChange.class::isInstance)
            .map(change -> runner.rest((NetworkChange) change));
    if (stage == OfIngress.UNDO) {
      rest.ifPresent(
          part -> runner.undo(part, new Failure(INCOMPLETE, "The staged run was given up")));
    } else if (rest.isEmpty()) {
      runner.requireEarlierStage(
          "This run no longer holds the lock: another took the work over, or the stage detach was"
              + " skipped.");
    } else if (stage == OfIngress.FINISH) {
      runner.vouch(reports);
    }
    return rest.map(Stages::planOf);
  }

  static void drain(Session session, Runner runner, String nodeId, Intent.BridgeRules rules) {
    Observation seen = runner.observer().observe(Optional.of(Observer.Depth.EVERYTHING));
    session
        .result()
        .put(
            "leader",
            seen.cluster()
                .flatMap(cluster -> cluster.node(nodeId))
                .filter(Node::isLeader)
                .isPresent());
    runner.run(
        RebuildSteps.drainOnly(
            seen,
            nodeId,
            new DrainGuards.Rules(
                rules.method(), rules.allowsDowntime(), runner.observer().waiter().patience()),
            Accept.in(session.args()),
            seen.cluster().flatMap(unused -> runner.unfinished())),
        OfBridge.DRAIN.slice());
  }

  static void restore(Runner runner, Supplier<String> nodeId) {
    if (runner.unfinished().map(Unfinished::change).orElse(null) instanceof Rebuild begun) {
      if (runner.parked().isEmpty()) {
        runner.requireEarlierStage(
            "This run no longer holds the lock: another took the work over.");
      }
      runner.run(putBack(begun.with(begun.drain(), Optional.empty()).seenAs(nodeId.get()), begun));
    }
  }

  /** The node's last steps, after which its journal goes. */
  static Plan finish(Rebuild begun) {
    Rebuild own = begun.with(Optional.empty(), begun.bridge());
    return putBack(own, own);
  }

  private static Plan putBack(Rebuild change, Rebuild begun) {
    return planOf(new Part(change, RebuildSteps.putBack(change), "", Optional.of(begun), true));
  }

  /** A stage takes a slice of one change, and so none of the parts around it. */
  static Plan alone(Plan plan) {
    return plan.with(
        plan.parts().stream().filter(part -> !part.change().swaps().isEmpty()).toList(), List.of());
  }

  private static Plan planOf(Part part) {
    return new Plan(Fingerprint.NONE, List.of(part), List.of());
  }
}

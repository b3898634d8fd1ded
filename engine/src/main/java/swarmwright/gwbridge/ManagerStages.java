package swarmwright.gwbridge;

import java.util.Optional;
import swarmwright.docker.Node;
import swarmwright.node.ManagerGuard;
import swarmwright.plan.Journal;
import swarmwright.plan.Lock;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlanCode;
import swarmwright.plan.Run;
import swarmwright.plan.Runner;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** The two stages of a role's rebuild that run on a manager, for the node in {@code node_id}. */
record ManagerStages(Run run, Method method) {
  void drain() {
    String nodeId = run.args().get(GwbridgeOptions.NODE_ID);
    Obstacles obstacles = new Obstacles();
    if (!ManagerGuard.check(run, run.docker(), run.docker().info(), obstacles)) {
      obstacles.refuseIfAny(NodeWork.summary(nodeId));
    }
    Optional<ClusterHalf> planned =
        ClusterHalf.plan(run, run.docker(), nodeId, method, method == Method.REJOIN, obstacles);
    Optional<Node> node = planned.flatMap(half -> run.docker().nodes().find(nodeId));
    run.result().put("leader", node.filter(Node::isLeader).isPresent());
    obstacles.refuseIfAny(NodeWork.summary(node.map(Node::name).orElse(nodeId)));
    planned.ifPresent(
        half -> {
          run.result().put("plan", half.drain().then(half.restore(() -> nodeId)).describe());
          if (!run.checkMode()) {
            half.takeLock();
          }
          run.result().changed();
          if (!run.checkMode()) {
            drain(half, nodeId);
          }
        });
  }

  private void drain(ClusterHalf half, String nodeId) {
    Runner.finishOrUndo(
        run,
        () -> half.<Run>drain().apply(run, run),
        () -> {
          if (half.resumes()) {
            throw new Failure(
                PlanCode.UNFINISHED,
                "An earlier run may have taken its bridge apart, so it is not put back in service");
          }
          restore(half, nodeId);
          return "The node is back in service, and its bridge was not touched.";
        },
        () -> stranded(half));
    half.lock().park();
  }

  void restore() {
    Optional<ClusterWork> work =
        run.waiter()
            .read("the journal", () -> Journal.find(run.docker()))
            .filter(journal -> journal.operation().equals(NodeWork.OPERATION))
            .map(journal -> journal.work(ClusterWork.class));
    if (work.isEmpty() || run.checkMode()) {
      return;
    }
    Obstacles obstacles = new Obstacles();
    Optional<ClusterHalf> planned =
        ClusterHalf.plan(run, run.docker(), work.get().nodeId(), method, true, obstacles);
    obstacles.refuseIfAny(
        "put " + work.get().hostname() + ", which is still drained, back in service");
    ClusterHalf half = planned.filter(found -> found.lock().isHeld()).orElseThrow(Lock::lost);
    half.takeLock();
    run.result().changed();
    try {
      restore(half, run.args().get(GwbridgeOptions.NODE_ID));
    } catch (Failure e) {
      throw new Failure(PlanCode.UNFINISHED, Words.sentence(e.getMessage()) + " " + stranded(half));
    }
  }

  private void restore(ClusterHalf half, String nodeId) {
    half.<Run>restore(() -> nodeId).apply(run, run);
    half.lock().finish();
  }

  private static String stranded(ClusterHalf half) {
    half.lock().release();
    return "The node may be left drained. The journal is kept. Remove the cause, then "
        + NodeWork.REMEDY;
  }
}

package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import swarmwright.node.MeshEvidence;
import swarmwright.node.NodeReport;
import swarmwright.node.Settings;
import swarmwright.plan.Plan;
import swarmwright.plan.PlanCode;
import swarmwright.plan.Run;
import swarmwright.plan.Runner;
import swarmwright.plan.Words;
import swarmwright.protocol.Failure;

/** Runs the stages of a journalled rebuild, and accounts for how it ends. */
record Rebuild(
    Run run, NodeWork work, NodeHalf node, Optional<ClusterHalf> cluster, JournalFile file) {
  Plan<NodeWork> plan() {
    return takeOut().then(node.rebuild(work)).then(putBack()).then(node.finish(work));
  }

  private Plan<NodeWork> takeOut() {
    return cluster.map(ClusterHalf::<NodeWork>drain).orElse(Plan.empty());
  }

  private Plan<NodeWork> putBack() {
    return cluster.map(half -> half.<NodeWork>restore(this::currentId)).orElse(Plan.empty());
  }

  private String currentId() {
    return run.waiter().read("the node's ID", () -> run.docker().info().nodeId());
  }

  void perform(Stage stage, boolean resumed) {
    try {
      cluster.ifPresent(ClusterHalf::takeLock);
    } catch (Failure refusal) {
      if (!resumed) {
        file.delete();
      }
      throw refusal;
    }
    run.result().changed();
    if (stage == Stage.ALL || stage == Stage.REBUILD) {
      rebuild(stage, resumed);
    }
    if (stage == Stage.ALL || stage == Stage.FINISH) {
      try {
        finish();
      } catch (Failure e) {
        throw e.code() == PlanCode.LOCK_LOST
            ? e
            : new Failure(
                PlanCode.UNFINISHED,
                Words.sentence(e.getMessage())
                    + " The bridge itself is in order. "
                    + leaveStranded());
      }
    }
  }

  private void rebuild(Stage stage, boolean resumed) {
    boolean touched = resumed;
    try {
      takeOut().apply(run, work);
      touched = true;
      node.rebuild(work).apply(run, work);
      run.result().put("node_id", currentId());
    } catch (RuntimeException e) {
      Failure cause = Runner.failure(e);
      if (cause.code() == GwbridgeCode.RESTART_FAILED) {
        // Putting the old bridge back would need the very same restart.
        throw new Failure(cause.code(), Words.sentence(cause.getMessage()) + " " + leaveStranded());
      }
      boolean needsUndo = touched;
      throw Runner.undoAfter(run, cause, () -> undo(stage, needsUndo), this::leaveStranded);
    }
  }

  private String undo(Stage stage, boolean touched) {
    if (touched) {
      node.undo(work);
    }
    run.result().put("node_id", currentId());
    if (stage == Stage.ALL) {
      finish();
    }
    return "The bridge of "
        + work.hostname()
        + " is "
        + work.origin().map(Settings::brief).orElse("Docker's own")
        + " as before"
        + (stage == Stage.ALL ? ", and the node is back in service." : ".");
  }

  private void finish() {
    putBack().apply(run, work);
    cluster.ifPresent(half -> half.lock().finish());
    node.finish(work).apply(run, work);
    reportNode(run, run.waiter().read("the node's state", node::look));
    file.delete();
  }

  private String leaveStranded() {
    cluster.ifPresent(half -> half.lock().release());
    return stranded(work);
  }

  static String stranded(NodeWork work) {
    return (work.disruptive()
            ? "The node "
                + work.hostname()
                + " may be left drained, and may not serve published ports. "
            : "")
        + (work.containers().isEmpty()
            ? ""
            : "Its " + Words.named("container", work.containerNames()) + " may be stopped. ")
        + "The journal is kept. Remove the cause, then "
        + NodeWork.REMEDY;
  }

  static void reportNode(Run run, Diagnosis diagnosis) {
    NodeReport report = diagnosis.node();
    Optional<String> fault = report.id().isEmpty() ? Optional.empty() : diagnosis.meshFault();
    fault.ifPresent(
        why ->
            run.result().warn("Node " + why + ". Run swarm_ingress on a manager to repair that."));
    String evidence =
        diagnosis.ingressId().isPresent()
            ? "its daemon has the bridge, with the ingress sandbox on it"
            : "its daemon has no ingress network, so only the bridge was read";
    run.result()
        .put(
            "nodes",
            List.of(
                MeshEvidence.entry(
                    report.id(),
                    report.hostname(),
                    fault.isEmpty() ? "direct" : "no",
                    fault.orElse(evidence))));
  }
}

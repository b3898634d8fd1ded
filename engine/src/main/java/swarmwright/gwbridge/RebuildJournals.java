package swarmwright.gwbridge;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Node;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Unfinished;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.Observation;

/** Finds a node's unfinished rebuild, of which the swarm and the node each keep a journal. */
record RebuildJournals(
    BridgeIntent intent, Observation observed, Optional<Unfinished> swarmJournal) {
  Optional<Rebuild> onNode() {
    return intent.journal().map(journal -> (Rebuild) journal.change());
  }

  /** The rebuild in the swarm's journal, if it is a rebuild of this node. */
  Optional<Rebuild> inSwarm() {
    return swarmJournal.map(Unfinished::change).orElse(null) instanceof Rebuild begun
            && isOfThisNode(begun)
        ? Optional.of(begun)
        : Optional.empty();
  }

  /** The rebuild to resume. Only the swarm's journal can say that the node is still drained. */
  Optional<Rebuild> unfinished() {
    Optional<Rebuild.Bridge> stored = onNode().flatMap(Rebuild::bridge);
    return inSwarm()
        .map(begun -> begun.with(begun.drain(), begun.bridge().or(() -> stored)))
        .or(() -> onNode().filter(begun -> !wasUndone(begun)).map(Rebuild::withoutDrain));
  }

  /** Whether the unfinished rebuild has already changed the node. */
  boolean isTakenApart() {
    return unfinished().filter(begun -> !isUntouched(begun)).isPresent();
  }

  private boolean isOfThisNode(Rebuild begun) {
    return begun.currentId().equals(intent.node().id())
        || hasRejoined(begun)
        || onNode().filter(stored -> stored.firstId().equals(begun.firstId())).isPresent();
  }

  /** A node that has rejoined has a new ID, and its old record has the same name and address. */
  private boolean hasRejoined(Rebuild begun) {
    Optional<String> oldAddress = addressOf(begun.currentId());
    return begun.leavesSwarm()
        && begun.hostname().equals(intent.node().hostname())
        && oldAddress.isPresent()
        && oldAddress.equals(addressOf(intent.node().id()));
  }

  private Optional<String> addressOf(String nodeId) {
    return observed.cluster().flatMap(cluster -> cluster.node(nodeId)).map(Node::address);
  }

  /**
   * If the swarm has no journal of the rebuild and the node is as it was, the rebuild was undone.
   */
  private boolean wasUndone(Rebuild begun) {
    List<String> running =
        intent.survey().containers().stream().map(BridgeSurvey.Standalone::id).toList();
    return observed.cluster().isPresent()
        && begun.isDisruptive()
        && isUntouched(begun)
        && running.containsAll(begun.bridge().orElseThrow().containers().keySet());
  }

  private boolean isUntouched(Rebuild begun) {
    Optional<String> bridgeId = intent.node().gwbridge().map(NetworkCopy::id);
    Optional<String> oldId =
        begun
            .replaces()
            .filter(transition -> transition.removes() || begun.daemon().isEmpty())
            .map(NetworkTransition::oldId);
    return intent.node().id().equals(begun.firstId())
        && intent.diagnosis().serves()
        && begun.daemon().map(this::isUnwritten).orElse(true)
        && (oldId.isEmpty() || oldId.equals(bridgeId));
  }

  private boolean isUnwritten(DaemonEdit edit) {
    return !edit.isLoadedBy(intent.node())
        && intent
            .daemon()
            .filter(daemon -> daemon.survey().file().equals(edit.before()))
            .isPresent();
  }
}

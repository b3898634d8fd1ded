package swarmwright.gwbridge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import swarmwright.address.Subnet;
import swarmwright.docker.DaemonSettings;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.docker.SwarmPool;
import swarmwright.plan.NetworkTransition;
import swarmwright.protocol.Words;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/**
 * A change to a node's daemon.json, or to the swarm's pool there, which needs a restart.
 *
 * @param docker0 that network before the change
 * @param staleId the ID of docker0 in a daemon known to run without {@code after}, or empty
 * @param isUndo present if {@code after} is what the node had before the rebuild
 */
public record DaemonEdit(
    DaemonSettings before,
    DaemonSettings after,
    Optional<NetworkSpec> docker0,
    String staleId,
    Optional<Map<String, String>> movedAddresses,
    Optional<PoolEdit> swarmPool,
    Optional<Boolean> isUndo) {
  public DaemonEdit(
      DaemonSettings before, DaemonSettings after, Optional<NetworkSpec> docker0, String staleId) {
    this(before, after, docker0, staleId, Optional.empty(), Optional.empty(), Optional.empty());
  }

  DaemonEdit with(Optional<PoolEdit> pool) {
    return new DaemonEdit(before, after, docker0, staleId, movedAddresses, pool, isUndo);
  }

  private DaemonEdit asUndo(boolean is) {
    return new DaemonEdit(
        before,
        after,
        docker0,
        staleId,
        movedAddresses,
        swarmPool,
        Optional.of(true).filter(unused -> is));
  }

  /** False if it changes the swarm's pool alone. */
  public boolean editsConfig() {
    return swarmPool.isEmpty() || !before.equals(after) || movedAddresses.isPresent();
  }

  /** The new address for each address of a bridge that the file's other keys name. */
  public Map<String, String> addresses() {
    return movedAddresses.orElse(Map.of());
  }

  public DaemonEdit moving(Map<String, String> addresses) {
    return new DaemonEdit(
        before,
        after,
        docker0,
        staleId,
        Optional.of(addresses).filter(each -> !each.isEmpty()),
        swarmPool,
        isUndo);
  }

  /** Reverses {@link #addresses}, either all of them or only those in docker0's subnets. */
  public Map<String, String> addressesBack(boolean ofDocker0) {
    Map<String, String> back = new TreeMap<>();
    List<Subnet> subnets = docker0.map(NetworkSpec::subnets).orElse(List.of());
    for (Map.Entry<String, String> move : addresses().entrySet()) {
      if (!ofDocker0 || subnets.stream().anyMatch(subnet -> subnet.hasHost(move.getKey()))) {
        back.put(move.getValue(), move.getKey());
      }
    }
    return back;
  }

  /** Whether the node's daemon has been started since, and its docker0 is as the file says. */
  public boolean isLoadedBy(NodeState node) {
    return node.docker0()
        .map(copy -> !copy.id().equals(staleId) && shows(copy.spec(), after))
        .orElse(true);
  }

  public static boolean shows(NetworkSpec docker0, DaemonSettings settings) {
    return (settings.bip().isEmpty()
            || Subnet.around(settings.bip()).filter(docker0.subnets()::contains).isPresent())
        && (settings.mtu() == 0 || settings.mtu() == docker0.mtu());
  }

  /** The same edit, for a daemon that runs without it. */
  public DaemonEdit pendingOn(NodeState node) {
    return new DaemonEdit(
        before,
        after,
        docker0,
        node.docker0().map(NetworkCopy::id).orElse(""),
        movedAddresses,
        swarmPool,
        isUndo);
  }

  /**
   * The settings that undo this edit. An interface keeps its address and MTU when their keys are
   * removed, so the old values are written explicitly.
   */
  public DaemonSettings wayBack() {
    DaemonSettings back = before;
    Optional<Pool> old = docker0.flatMap(NetworkSpec::firstPool);
    if (old.isPresent() && before.bip().isEmpty() && !after.bip().isEmpty()) {
      Subnet subnet = Subnet.around(old.get().subnet()).orElseThrow();
      String address = old.get().gateway().isEmpty() ? subnet.firstHost() : old.get().gateway();
      back =
          back.withBridge(
              address + "/" + subnet.prefixLength(), before.fixedCidr(), before.defaultGateway());
    }
    if (docker0.isPresent() && before.mtu() == 0 && after.mtu() != 0) {
      back = back.withMtus(docker0.get().mtu(), before.defaultMtus());
    }
    return back;
  }

  public DaemonEdit turnedBack(NodeState node) {
    DaemonEdit back =
        isLoadedBy(node)
            ? new DaemonEdit(after, wayBack(), node.docker0().map(NetworkCopy::spec), "")
                .pendingOn(node)
            : new DaemonEdit(/* before= */ after, /* after= */ before, docker0, "");
    // A daemon that has started with its old daemon.json has still taken the swarm's pool.
    if (swarmPool.isPresent()
        && node.docker0().filter(copy -> copy.id().equals(staleId)).isEmpty()) {
      back = back.pendingOn(node);
    }
    return back.moving(addressesBack(false)).with(swarmPool.map(PoolEdit::reversed)).asUndo(true);
  }

  /** Whether {@code after} is already what an undo would write to daemon.json. */
  boolean isAimedBack() {
    return isUndo.isPresent() || after.equals(wayBack());
  }

  /** The swarm's pool as the node had it before the rebuild, if this edit changes it. */
  public Optional<SwarmPool> originalPool() {
    return swarmPool.map(pool -> isUndo.isPresent() ? pool.after() : pool.before());
  }

  /** The same edit, towards {@code wanted}, on a node whose daemon.json now has {@code file}. */
  DaemonEdit aimedAt(DaemonSettings wanted, DaemonSettings file, NodeState node) {
    boolean turns = wanted.equals(before) && !wanted.equals(after);
    DaemonEdit edit =
        turns
            ? new DaemonEdit(/* before= */ after, wanted, docker0, staleId).asUndo(isUndo.isEmpty())
            : new DaemonEdit(before, wanted, docker0, staleId)
                .asUndo(isUndo.isPresent() && wanted.equals(after));
    // A daemon that has never read the edit needs no restart to be rid of it.
    if (turns && node.docker0().filter(own -> own.id().equals(staleId)).isPresent()) {
      return new DaemonEdit(edit.before, wanted, docker0, "").asUndo(isUndo.isEmpty());
    }
    return file.equals(wanted) ? edit : edit.pendingOn(node);
  }

  /** The move of docker0, if its subnet changes. */
  public Optional<NetworkTransition> transition() {
    Optional<Subnet> next = Subnet.around(after.bip());
    if (docker0.isEmpty() || next.isEmpty() || docker0.get().subnets().contains(next.get())) {
      return Optional.empty();
    }
    NetworkSpec moved =
        docker0.get().withPools(List.of(new Pool(next.get().toString(), "", "", Map.of())));
    return Optional.of(new NetworkTransition(staleId, docker0, Optional.of(moved)));
  }

  /** Such as "bip to 10.8.0.1/24 and mtu to 1400". */
  public String describe() {
    if (!editsConfig()) {
      return "the swarm's pool to " + swarmPool.orElseThrow().after();
    }
    List<String> keys = after.keysThatDifferFrom(before);
    List<String> changes = new ArrayList<>();
    after
        .byKey()
        .forEach(
            (key, value) -> {
              if ((keys.isEmpty() && addresses().isEmpty())
                  ? !value.isEmpty()
                  : keys.contains(key)) {
                changes.add(key + " to " + (value.isEmpty() ? "Docker's default" : value));
              }
            });
    addresses().forEach((old, next) -> changes.add("each " + old + " to " + next));
    return Words.list(changes);
  }
}

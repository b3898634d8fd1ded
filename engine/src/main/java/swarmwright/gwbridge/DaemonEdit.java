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
import swarmwright.plan.NetworkTransition;
import swarmwright.protocol.Words;
import swarmwright.swarm.NetworkCopy;
import swarmwright.swarm.NodeState;

/**
 * A change to a node's daemon.json, which takes a restart.
 *
 * @param docker0 that network as it was
 * @param staleId its ID in a daemon that is known not to have {@code after}; empty if none is
 */
public record DaemonEdit(
    DaemonSettings before,
    DaemonSettings after,
    Optional<NetworkSpec> docker0,
    String staleId,
    Optional<Map<String, String>> movedAddresses) {
  public DaemonEdit(
      DaemonSettings before, DaemonSettings after, Optional<NetworkSpec> docker0, String staleId) {
    this(before, after, docker0, staleId, Optional.empty());
  }

  /** The new address for each address of a bridge that the file's other keys name. */
  public Map<String, String> addresses() {
    return movedAddresses.orElse(Map.of());
  }

  public DaemonEdit moving(Map<String, String> addresses) {
    return new DaemonEdit(
        before, after, docker0, staleId, Optional.of(addresses).filter(each -> !each.isEmpty()));
  }

  /** The reverse of {@link #addresses}: of all, or of those of docker0 alone. */
  public Map<String, String> addressesBack(boolean ofDocker0) {
    Map<String, String> back = new TreeMap<>();
    addresses()
        .forEach(
            (old, next) -> {
              if (!ofDocker0
                  || docker0.stream()
                      .flatMap(spec -> spec.subnets().stream())
                      .anyMatch(subnet -> subnet.hasHost(old))) {
                back.put(next, old);
              }
            });
    return back;
  }

  /** Whether the node's daemon has been started since, and its docker0 is as the file says. */
  public boolean isLoadedBy(NodeState node) {
    return node.docker0()
        .map(own -> !own.id().equals(staleId) && shows(own.spec(), after))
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
        before, after, docker0, node.docker0().map(NetworkCopy::id).orElse(""), movedAddresses);
  }

  /**
   * An interface keeps its address and MTU when their keys are taken away, so the old ones are
   * spelled out.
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
    return back.moving(addressesBack(false));
  }

  /** What becomes of docker0, if its subnet changes. */
  public Optional<NetworkTransition> transition() {
    Optional<Subnet> next = Subnet.around(after.bip());
    return docker0
        .filter(old -> next.isPresent() && !old.subnets().contains(next.get()))
        .map(
            old ->
                new NetworkTransition(
                    staleId,
                    docker0,
                    Optional.of(
                        old.withPools(
                            List.of(new Pool(next.orElseThrow().toString(), "", "", Map.of()))))));
  }

  /** Such as "bip to 10.8.0.1/24 and mtu to 1400". */
  public String describe() {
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

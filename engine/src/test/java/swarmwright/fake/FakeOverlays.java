package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The swarm's networks, and the allocator that gives them their subnets. */
final class FakeOverlays {
  private static final String VXLAN_IDS = "com.docker.network.driver.overlay.vxlanid_list";

  /** Subnets that the allocator turns down, for a reason that nobody can see beforehand. */
  final Set<String> unallocatable = new HashSet<>();

  private final FakeCluster cluster;
  private final List<FakeNetwork> all = new ArrayList<>();
  private final List<FakeNetwork> allocated = new ArrayList<>();
  private int nextVxlanId = 4096;

  FakeOverlays(FakeCluster cluster) {
    this.cluster = cluster;
  }

  Optional<FakeNetwork> ingress() {
    return all.stream().filter(network -> network.is("Ingress")).findFirst();
  }

  Optional<FakeNetwork> find(String idOrName) {
    return all.stream()
        .filter(network -> network.id.equals(idOrName) || network.name.equals(idOrName))
        .findFirst();
  }

  boolean isAllocated(FakeNetwork network) {
    return allocated.contains(network);
  }

  FakeNetwork create(JsonNode spec) {
    String name = spec.path("Name").asText();
    if (find(name).isPresent() || (spec.path("Ingress").asBoolean() && ingress().isPresent())) {
      throw new Rejection(409, "network with name " + name + " already exists");
    }
    FakeNetwork network =
        new FakeNetwork(cluster.world.nextId("net"), spec, "swarm", cluster.time.now());
    network.pools().forEach(pool -> ((ObjectNode) pool).remove("AuxiliaryAddresses"));
    all.add(network);
    allocate(network);
    return network;
  }

  /** One that overlaps is kept unallocated, and tried again whenever a subnet is freed. */
  private void allocate(FakeNetwork network) {
    if (allocated.stream().anyMatch(network::overlaps)
        || network.pools().findValuesAsText("Subnet").stream().anyMatch(unallocatable::contains)
        || !network.definition.at("/IPAM/Driver").asText().equals("default")) {
      return;
    }
    network.complete(
        cluster
            .nodes
            .connected()
            .filter(daemon -> cluster.nodes.isLeader(daemon.membership.node))
            .findFirst()
            .map(leader -> leader.stateFile.pool())
            .orElse(cluster.settings.at("/DefaultAddrPool/0").asText("10.0.0.0/8")),
        cluster.settings.path("SubnetSize").asInt(),
        allocated);
    if (!network.options().has(VXLAN_IDS)) {
      network.options().put(VXLAN_IDS, String.valueOf(nextVxlanId++));
    }
    allocated.add(network);
  }

  void remove(FakeNetwork network) {
    for (FakeService service : cluster.services.all()) {
      if (service.networks.contains(network.id)) {
        throw inUse(
            network.is("Ingress")
                ? "ingress network cannot be removed because service "
                    + service.id
                    + " depends on it"
                : "network " + network.id + " is in use by service " + service.id);
      }
    }
    if (!network.is("Ingress")) {
      cluster
          .tasks
          .holderOf(network)
          .ifPresent(
              task -> {
                throw inUse("network " + network.id + " is in use by task " + task);
              });
    }
    all.remove(network);
    allocated.remove(network);
    cluster.nodes.connected().forEach(daemon -> daemon.networks.tearDown(network));
    all.stream().filter(other -> !isAllocated(other)).forEach(this::allocate);
  }

  private static Rejection inUse(String why) {
    return new Rejection(400, "rpc error: code = FailedPrecondition desc = " + why);
  }

  Stream<ObjectNode> list() {
    return all.stream().map(this::show);
  }

  ObjectNode show(FakeNetwork network) {
    ObjectNode shown = network.definition.deepCopy().putNull("Containers");
    if (!isAllocated(network)) {
      shown.put("Driver", "").putNull("Options").putObject("IPAM").put("Driver", "");
    }
    return shown;
  }
}

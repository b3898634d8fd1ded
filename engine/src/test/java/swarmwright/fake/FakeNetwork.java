package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** One network's definition and addresses. The nodes that hold an overlay share this object. */
final class FakeNetwork {
  final String id;
  final String name;
  final ObjectNode definition;
  private List<IPAddress> subnets;
  private long handedOut;

  FakeNetwork(String id, JsonNode spec, String scope, Instant created) {
    this.id = id;
    name = spec.path("Name").asText();
    definition = Trees.copy(spec).put("Id", id).put("Scope", scope);
    definition.put("Created", created.toString()).remove("CheckDuplicate");
    definition.put("Driver", is("ConfigOnly") ? "null" : spec.path("Driver").asText("bridge"));
    Stream.of("Ingress", "Internal", "Attachable", "EnableIPv6", "ConfigOnly")
        .forEach(flag -> definition.put(flag, is(flag)));
    Stream.of("Options", "Labels").forEach(definition::withObjectProperty);
    definition.withObjectProperty("IPAM").put("Driver", spec.at("/IPAM/Driver").asText("default"));
    subnets = pools().valueStream().map(pool -> parse(pool.path("Subnet").asText())).toList();
  }

  private static IPAddress parse(String text) {
    IPAddress address = new IPAddressString(text).getAddress();
    if (address == null) {
      throw new Rejection(400, "invalid network config: invalid address " + text);
    }
    return address;
  }

  boolean is(String flag) {
    return definition.path(flag).asBoolean();
  }

  boolean isSwarmScoped() {
    return definition.path("Scope").asText().equals("swarm");
  }

  String driver() {
    return definition.path("Driver").asText();
  }

  ObjectNode options() {
    return definition.withObjectProperty("Options");
  }

  ArrayNode pools() {
    return definition.withArray("/IPAM/Config");
  }

  boolean overlaps(FakeNetwork other) {
    return subnets.stream().anyMatch(other::overlaps);
  }

  private boolean overlaps(IPAddress range) {
    return subnets.stream().anyMatch(own -> own.contains(range) || range.contains(own));
  }

  boolean offers(String address) {
    return overlaps(parse(address));
  }

  /** Picks the first free block of {@code pool} if no subnet was given, and fills in gateways. */
  void complete(String pool, int prefix, List<FakeNetwork> rivals) {
    if (subnets.isEmpty()) {
      IPAddress free =
          parse(pool)
              .setPrefixLength(prefix, false)
              .prefixBlockStream()
              .filter(block -> rivals.stream().noneMatch(rival -> rival.overlaps(block)))
              .findFirst()
              .orElseThrow(() -> new Rejection(400, "all address pools have been fully subnetted"));
      subnets = List.of(free);
      pools().addObject().put("Subnet", free.toString());
    }
    for (int i = 0; i < subnets.size(); i++) {
      if (!pools().get(i).has("Gateway")) {
        ((ObjectNode) pools().get(i))
            .put("Gateway", subnets.get(i).increment(1).withoutPrefixLength().toString());
      }
    }
  }

  /** The next address in turn, with its prefix length. The fake never runs out. */
  String nextAddress() {
    if (subnets.isEmpty()) {
      return "";
    }
    IPAddress subnet = subnets.get(0);
    long hosts = Math.max(1, subnet.getCount().longValue() - 3);
    return withPrefix(subnet.increment(2 + handedOut++ % hosts).withoutPrefixLength().toString());
  }

  String withPrefix(String address) {
    return address + "/" + subnets.get(0).getPrefixLength();
  }
}

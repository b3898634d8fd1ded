package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import swarmwright.address.Subnet;
import swarmwright.json.Json;

/** One address pool of a network. What is not set is empty. */
public record Pool(
    String subnet, String ipRange, String gateway, Map<String, String> auxAddresses) {
  static Pool of(JsonNode raw) {
    return new Pool(
        Json.text(raw, "/Subnet"),
        Json.text(raw, "/IPRange"),
        Json.text(raw, "/Gateway").split("/", -1)[0],
        Json.textMap(raw.path("AuxiliaryAddresses")));
  }

  /** An old Docker stored host bits that a new one rejects. */
  Pool withoutHostBits() {
    UnaryOperator<String> clean = text -> Subnet.around(text).map(Subnet::toString).orElse(text);
    return new Pool(clean.apply(subnet), clean.apply(ipRange), gateway, auxAddresses);
  }

  /** Returns the pool moved to another subnet, with each address at the same offset. */
  public Pool movedTo(Subnet next) {
    Subnet old = Subnet.around(subnet).orElseThrow();
    Map<String, String> auxiliary = new TreeMap<>(auxAddresses);
    auxiliary.replaceAll((host, address) -> old.carry(address, next));
    return new Pool(next.toString(), old.carry(ipRange, next), old.carry(gateway, next), auxiliary);
  }

  /** Returns the gateway, or else the subnet's first host, which Docker uses by default. */
  public Optional<String> gatewayOrUsual() {
    return gateway.isEmpty()
        ? Subnet.around(subnet).map(Subnet::firstHost)
        : Subnet.address(gateway);
  }

  public boolean isIpv6() {
    return subnet.contains(":");
  }

  boolean isMetBy(Pool actual) {
    return Subnet.around(subnet)
            .flatMap(wanted -> Subnet.around(actual.subnet).filter(wanted::isMetBy))
            .isPresent()
        && (ipRange.isEmpty() || Subnet.around(ipRange).equals(Subnet.around(actual.ipRange)))
        && (gateway.isEmpty() || Subnet.address(gateway).equals(Subnet.address(actual.gateway)));
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object(Map.of("Subnet", subnet, "IPRange", ipRange, "Gateway", gateway));
    json.removeIf(value -> value.asText().isEmpty());
    if (!auxAddresses.isEmpty()) {
      json.set("AuxiliaryAddresses", Json.object(auxAddresses));
    }
    return json;
  }
}

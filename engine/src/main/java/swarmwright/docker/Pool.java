package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import swarmwright.address.Subnet;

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

  boolean isMetBy(Pool actual) {
    return Subnet.around(subnet).equals(Subnet.around(actual.subnet))
        && (ipRange.isEmpty() || Subnet.around(ipRange).equals(Subnet.around(actual.ipRange)))
        && (gateway.isEmpty() || Subnet.address(gateway).equals(Subnet.address(actual.gateway)));
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object();
    Map.of("Subnet", subnet, "IPRange", ipRange, "Gateway", gateway)
        .forEach(
            (key, value) -> {
              if (!value.isEmpty()) {
                json.put(key, value);
              }
            });
    if (!auxAddresses.isEmpty()) {
      json.set("AuxiliaryAddresses", Json.object(auxAddresses));
    }
    return json;
  }
}

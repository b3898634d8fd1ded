package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import swarmwright.json.Json;

/**
 * A mount in a service's spec.
 *
 * @param isShared whether a volume's driver or options say that its data is on another machine
 */
public record Mount(String type, String source, boolean readOnly, boolean isShared) {
  static Mount of(JsonNode raw) {
    String driver = raw.at("/VolumeOptions/DriverConfig/Name").asText("local");
    String fileSystem = Json.text(raw, "/VolumeOptions/DriverConfig/Options/type");
    return new Mount(
        raw.path("Type").asText("bind"),
        Json.text(raw, "/Source"),
        raw.path("ReadOnly").asBoolean(),
        !driver.matches("local|") || fileSystem.matches("nfs4?|cifs|smb3|ceph|glusterfs"));
  }

  /** On another node, a task would get an empty volume of the same name. */
  public boolean isLocalVolume() {
    return type.equals("volume") && !source.isEmpty() && !isShared;
  }
}

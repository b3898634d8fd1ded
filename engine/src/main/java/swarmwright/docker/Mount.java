package swarmwright.docker;

import com.fasterxml.jackson.databind.JsonNode;
import swarmwright.json.Json;

/**
 * A mount in a service's spec.
 *
 * @param plugin a volume's driver; empty for Docker's own
 * @param isRemote whether a volume's options say that its data is on another machine
 */
public record Mount(String type, String source, boolean readOnly, String plugin, boolean isRemote) {
  static Mount of(JsonNode raw) {
    String driver = Json.text(raw, "/VolumeOptions/DriverConfig/Name");
    return new Mount(
        raw.path("Type").asText("bind"),
        Json.text(raw, "/Source"),
        raw.path("ReadOnly").asBoolean(),
        driver.equals("local") ? "" : driver,
        Json.text(raw, "/VolumeOptions/DriverConfig/Options/type")
            .matches("nfs4?|cifs|smb3|ceph|glusterfs"));
  }

  /** On another node, a task would get an empty volume of the same name. */
  public boolean isLocalVolume() {
    return type.equals("volume") && !source.isEmpty() && plugin.isEmpty() && !isRemote;
  }

  /** Each new task gets an empty one, on any node. */
  public boolean isAnonymousVolume() {
    return type.equals("volume") && source.isEmpty() && plugin.isEmpty() && !isRemote;
  }

  /**
   * Nothing in a spec says whether a directory of the node, or a plugin's volume, is the same on
   * every node.
   */
  public boolean mayHoldLocalData() {
    return !readOnly && (type.equals("bind") ? !source.endsWith(".sock") : !plugin.isEmpty());
  }
}
